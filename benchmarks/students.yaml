# Model-written parts of 30 students' programs: each opening goes with each solution.
# The task: given n, k and n numbers, count the pairs whose sum is at most k.
openings:
  plain: |
    #include <bits/stdc++.h>
    using namespace std;
    typedef long long ll;
  commented: |
    // Week 4, pairs
    /* Submitted by a student
       who writes a header. */
    #include<bits/stdc++.h>

    using namespace std;
    using ll = long long;
  macros: |
    #include <bits/stdc++.h>
    using namespace std;
    #define ll long long
    #define pb push_back
    #define all(x) (x).begin(), (x).end()
    #define rep(i, n) for (int i = 0; i < (n); i++)
    #define endl '\n'
    const int MOD = 1e9 + 7;
  template: |
    #include <bits/stdc++.h>
    using namespace std;
    using ll = long long;
    using pii = pair<int, int>;
    template <class T> bool chmax(T &a, T b) { return a < b ? a = b, true : false; }
    template <class T> ostream &operator<<(ostream &out, const vector<T> &v) {
        for (auto &x : v) out << x << ' ';
        return out;
    }
    mt19937_64 rng(chrono::steady_clock::now().time_since_epoch().count());
  # A pragma before the header rules out a precompiled one.
  pragma: |
    #pragma GCC optimize("O3,unroll-loops")
    #include <bits/stdc++.h>
    using namespace std;
    typedef long long ll;
  separate: |
    #include <algorithm>
    #include <cstdio>
    #include <iostream>
    #include <map>
    #include <vector>
    using namespace std;
    typedef long long ll;

solutions:
  pointers: |
    int main() {
        ios::sync_with_stdio(false);
        cin.tie(nullptr);
        int n;
        ll k, pairs = 0;
        cin >> n >> k;
        vector<ll> a(n);
        for (auto &x : a) cin >> x;
        sort(a.begin(), a.end());
        for (int l = 0, r = n - 1; l < r;) {
            if (a[l] + a[r] <= k) pairs += r - l++;
            else r--;
        }
        cout << pairs << endl;
    }
  search: |
    ll a[200005];
    int main() {
        int n;
        ll k, pairs = 0;
        scanf("%d %lld", &n, &k);
        for (int i = 0; i < n; i++) scanf("%lld", &a[i]);
        sort(a, a + n);
        for (int i = 0; i < n; i++) pairs += upper_bound(a, a + i, k - a[i]) - a;
        printf("%lld\n", pairs);
    }
  counts: |
    int main() {
        int n;
        ll k, pairs = 0, seen = 0;
        cin >> n >> k;
        vector<ll> a(n);
        map<ll, ll> upTo{{-2000000000, 0}};
        for (auto &x : a) cin >> x, upTo[x]++;
        for (auto &[value, count] : upTo) count = seen += count;
        for (ll x : a) pairs += prev(upTo.upper_bound(k - x))->second - (2 * x <= k);
        cout << pairs / 2 << endl;
    }
  fenwick: |
    struct Fenwick {
        vector<int> tree;
        Fenwick(int n) : tree(n + 1) {}
        void add(int i) { for (; i < (int)tree.size(); i += i & -i) tree[i]++; }
        int sum(int i) { return i ? tree[i] + sum(i & (i - 1)) : 0; }
    };
    int main() {
        int n;
        ll k, pairs = 0;
        cin >> n >> k;
        vector<ll> a(n);
        for (int i = 0; i < n; i++) cin >> a[i];
        vector<ll> sorted = a;
        sort(sorted.begin(), sorted.end());
        auto rank = [&](ll x) { return upper_bound(sorted.begin(), sorted.end(), x) - sorted.begin(); };
        Fenwick earlier(n);
        for (ll x : a) {
            pairs += earlier.sum(rank(k - x));
            earlier.add(rank(x));
        }
        cout << pairs << "\n";
    }
  # It misses the pairs whose sum is exactly k.
  wrong: |
    int main() {
        int n;
        ll k, pairs = 0;
        cin >> n >> k;
        vector<ll> a;
        for (int i = 0; i < n; i++) {
            ll x;
            cin >> x;
            a.push_back(x);
        }
        sort(a.begin(), a.end());
        for (auto it = a.begin(); it != a.end(); it++) pairs += lower_bound(a.begin(), it, k - *it) - a.begin();
        cout << pairs << endl;
    }
