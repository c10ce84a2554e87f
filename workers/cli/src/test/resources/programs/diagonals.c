#include <math.h>
#include <stdio.h>

static long long sides(long long n) {
  long long s = (long long)sqrt(2.0 * (double)n);
  while (s * (s - 3) / 2 < n) s++;
  return s;
}

int main(void) {
  long long sum = 0;
  for (long long n; scanf("%lld", &n) == 1 && n != 0;) sum += sides(n);
  printf("%lld\n", (long long)sum);
  return 0;
}
