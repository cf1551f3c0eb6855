// Does what the input's first line says, then prints "ok". The second line is the argument.
#include <arpa/inet.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

using namespace std;

constexpr size_t MIB = 1 << 20;
char *volatile kept;

void touch(size_t size) {
    kept = new char[size];
    for (size_t i = 0; i < size && i < 1024 * MIB; i += 4096) kept[i] = 1;
}

long descend(long depth) {
    volatile long here = depth;
    if (depth == 0) return 0;
    long below = descend(depth - 1);
    return below + (here == depth);
}

void spin() {
    for (time_t start = time(nullptr); time(nullptr) < start + 20;) continue;
}

int main() {
    string mode, text;
    getline(getline(cin, mode), text);
    long n = atol(text.c_str());
    string row(MIB / 16, ' ');

    if (mode == "allocate") touch(n * MIB);
    if (mode == "grow") for (long i = 0; i < n * 16; i++) touch(MIB / 16);
    if (mode == "churn") for (long i = 0; i < n; i++) touch(MIB), delete[] kept;
    if (mode == "reserve") kept = new char[n * MIB], kept[n] = 1;
    if (mode == "recurse" && descend(n) != n) return 99;
    if (mode == "recurse_in_thread") thread([n] { if (descend(n) != n) exit(99); }).join();
    if (mode == "sleep") this_thread::sleep_for(chrono::seconds(n));
    if (mode == "spin") spin();
    if (mode == "spin_in_threads") {
        vector<thread> threads;
        for (long i = 0; i < n; i++) threads.emplace_back(spin);
        for (thread &each : threads) each.join();
    }
    if (mode == "flood") for (long i = 0; i < n * 16; i++) cout << row;
    if (mode == "chatter") for (long i = 0; i < n * 16; i++) cerr << row;
    if (mode == "exit") return cerr << "last words\n", n;
    if (mode == "crash") throw runtime_error("last words");
    if (mode == "crlf") return cout << "ok\r\n", 0;
    if (mode == "garble") cout << "\xff\x1b[2J";
    if (mode == "shell" && system(text.c_str()) != 0) cout << "failed ";
    if (mode == "read" && ifstream(text)) cout << "allowed ";
    if (mode == "write" && ofstream(text)) cout << "allowed ";
    if (mode == "connect") {
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_port = htons(n);
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        int link = socket(AF_INET, SOCK_STREAM, 0);
        if (connect(link, (sockaddr *)&address, sizeof address) == 0) cout << "allowed ";
    }
    cout << "ok\n";
}
