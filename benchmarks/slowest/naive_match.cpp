// Counts the places where a pattern occurs in a text, comparing afresh at each.

#include <iostream>
#include <string>

int main() {
    std::string text, pattern;
    std::cin >> text >> pattern;
    int count = 0;
    for (size_t start = 0; start + pattern.size() <= text.size(); ++start) {
        size_t same = 0;
        while (same < pattern.size() && text[start + same] == pattern[same]) ++same;
        count += same == pattern.size();
    }
    std::cout << count << '\n';
}
