/* The error function and its complement.
 *
 * Below 1/2, erf is its Taylor series. Above, erfc x is e^(-x^2) g(x). Up to 6, g is expanded
 * around the nearest sixteenth, with coefficients that follow from g' = 2 x g - 2 / sqrt(pi);
 * beyond, it is Laplace's continued fraction. */
#include "libm.h"

/* g and g' at j / 16, from j = 8. */
static const struct {
  struct pair value;
  double slope;
} nodes[] = {
    {{0x1.3b3bc3c98b0f3p-1, -0x1.aa856b121880fp-56}, -0x1.067f263ec85e7p-1},
    {{0x1.2b84f076e14fbp-1, 0x1.b8bd1accf8123p-55}, -0x1.e18ab7052be7fp-2},
    {{0x1.1d16b5809eaf6p-1, 0x1.043e5f49b4044p-55}, -0x1.babd0e4f1a24dp-2},
    {{0x1.0fce4e96dd619p-1, -0x1.7210607953137p-57}, -0x1.97fe7bf1c60fp-2},
    {{0x1.038d54ea3d834p-1, -0x1.ec2134d851665p-55}, -0x1.78cdd551ee51ap-2},
    {{0x1.f0723ff5acdf9p-2, -0x1.7b669ffa31576p-58}, -0x1.5cbc2c216dfp-2},
    {{0x1.db747ee409ac5p-2, -0x1.55a083acba9f3p-56}, -0x1.4369f60195edcp-2},
    {{0x1.c7f81382721efp-2, -0x1.3f947ee724dfcp-62}, -0x1.2c84af7c10e14p-2},
    {{0x1.b5d8780f956b2p-2, 0x1.825447f231a67p-58}, -0x1.17c4e3f17c05p-2},
    {{0x1.a4f550c5f1a99p-2, -0x1.baa38f7c05cebp-58}, -0x1.04ec886c0552fp-2},
    {{0x1.9531e09b149b5p-2, -0x1.aa513235e9c37p-58}, -0x1.e78b356770fbbp-3},
    {{0x1.8674923c605e1p-2, 0x1.c1d5cf55d2e9cp-56}, -0x1.c841f18283f7ap-3},
    {{0x1.78a692138767ap-2, 0x1.4797400f19192p-63}, -0x1.abaacdbfa8b07p-3},
    {{0x1.6bb376a9390cdp-2, 0x1.9155d83c491ecp-56}, -0x1.917d7928e2332p-3},
    {{0x1.5f88f52f3c76bp-2, -0x1.b7eb97a02d0e7p-57}, -0x1.797a639d8129dp-3},
    {{0x1.5416a05961e1cp-2, -0x1.192f1c5661688p-58}, -0x1.63698e1f5ae48p-3},
    {{0x1.494daffa2ad68p-2, 0x1.39bdf0f0d8e21p-56}, -0x1.4f1988444caf7p-3},
    {{0x1.3f20d017f353p-2, 0x1.69b190a5a8b26p-57}, -0x1.3c5e938b9cefbp-3},
    {{0x1.3583f6644327bp-2, -0x1.88eb8ebfdccaep-56}, -0x1.2b11e6959934cp-3},
    {{0x1.2c6c3d2ac6111p-2, 0x1.ce9d3cfcc8c99p-57}, -0x1.1b110b4094c34p-3},
    {{0x1.23cfc2f1dc7ep-2, 0x1.3b1040eb318c2p-57}, -0x1.0c3d538446447p-3},
    {{0x1.1ba58e2518db3p-2, -0x1.38b16e4ecc3bap-61}, -0x1.fcf6c328b302ep-4},
    {{0x1.13e5743b6048p-2, 0x1.ca1dfca5d5331p-56}, -0x1.e36580c7f734ap-4},
    {{0x1.0c8803dfa92b2p-2, 0x1.6bfe19c0859ddp-56}, -0x1.cb9b1437dd505p-4},
    {{0x1.058671b52c776p-2, -0x1.3b83c701df899p-58}, -0x1.b57034efd3f72p-4},
    {{0x1.fdb50ebdc92cep-3, 0x1.7daf962f0823dp-59}, -0x1.a0c196a4dfbadp-4},
    {{0x1.f0fd28fdc20abp-3, 0x1.46db6c427dad1p-57}, -0x1.8d6f73d5aa121p-4},
    {{0x1.e4dac2d95830ep-3, 0x1.bd317797ea4bp-58}, -0x1.7b5d2754d7c15p-4},
    {{0x1.d94446d627932p-3, -0x1.a8198a8216449p-58}, -0x1.6a70d2bb37411p-4},
    {{0x1.ce30e45ab6494p-3, 0x1.c455704a0693fp-57}, -0x1.5a930ffb85474p-4},
    {{0x1.c3987d04d0b98p-3, -0x1.f0a1b80de2477p-57}, -0x1.4baeac94dc8b2p-4},
    {{0x1.b9739404354ecp-3, 0x1.6bdaf6c65c328p-57}, -0x1.3db06d1993ad1p-4},
    {{0x1.afbb3f3b7343bp-3, -0x1.9f40bca142466p-58}, -0x1.3086d7f01ac85p-4},
    {{0x1.a66919f10d593p-3, -0x1.e71d90433538cp-57}, -0x1.2422065bd29b3p-4},
    {{0x1.9d7738e1f4db7p-3, 0x1.e59221b625876p-59}, -0x1.18737afe106cep-4},
    {{0x1.94e01f8c78672p-3, -0x1.c4378e8256c9fp-57}, -0x1.0d6dfd1c8d18cp-4},
    {{0x1.8c9eb68ff27d7p-3, -0x1.bb4e763c64a35p-57}, -0x1.0305781330099p-4},
    {{0x1.84ae4301fe0b3p-3, -0x1.00d13ec7739b3p-60}, -0x1.f25dbcd862de7p-5},
    {{0x1.7d0a5e9dd571p-3, 0x1.1e8a33dae458p-57}, -0x1.dfc0205709b2cp-5},
    {{0x1.75aef0b5da0b6p-3, -0x1.fb5c379368e36p-57}, -0x1.ce1f87d3b2cf9p-5},
    {{0x1.6e9827d229d2dp-3, -0x1.90753de713593p-58}, -0x1.bd6ae4d14b16fp-5},
    {{0x1.67c273e9aeab4p-3, 0x1.1aa99b70835a5p-57}, -0x1.ad9288a7ff761p-5},
    {{0x1.612a8125451bdp-3, 0x1.67da41e67691cp-57}, -0x1.9e8803e177224p-5},
    {{0x1.5acd331e82254p-3, 0x1.cc6b42cc68277p-57}, -0x1.903e08fb40239p-5},
    {{0x1.54a7a08d4bb45p-3, -0x1.6a0d91336bdc9p-61}, -0x1.82a8522b868a1p-5},
    {{0x1.4eb70f58ed3eap-3, 0x1.3ea979949d485p-58}, -0x1.75bb89d0a7de5p-5},
    {{0x1.48f8f10299b71p-3, 0x1.635e7b3452b79p-59}, -0x1.696d353f008b5p-5},
    {{0x1.436adf606b637p-3, -0x1.5045bce9a9ab3p-58}, -0x1.5db3a1a9adabep-5},
    {{0x1.3e0a99a0ee914p-3, -0x1.902cb7976c65ep-60}, -0x1.5285d2eb1ef74p-5},
    {{0x1.38d60190223f4p-3, -0x1.defdc81c4b0efp-60}, -0x1.47db73f966cfap-5},
    {{0x1.33cb19179d7f6p-3, -0x1.43da3d6b81707p-63}, -0x1.3dacc8d85f6c4p-5},
    {{0x1.2ee7fff434fbap-3, -0x1.5a4f37777ed31p-59}, -0x1.33f2a1e11bdb6p-5},
    {{0x1.2a2af19c1493p-3, -0x1.fa04a06a33f29p-57}, -0x1.2aa6503acda11p-5},
    {{0x1.25924350c7fadp-3, -0x1.f1fa3f737a2a4p-57}, -0x1.21c19b6563795p-5},
    {{0x1.211c625924e34p-3, -0x1.ce6e1f2e51f4p-57}, -0x1.193eb7b9bf564p-5},
    {{0x1.1cc7d25f7330ap-3, 0x1.333b37aaaacdbp-57}, -0x1.11183dc68a5dep-5},
    {{0x1.18932bf08e154p-3, 0x1.0981aa12747cep-57}, -0x1.094922737431ap-5},
    {{0x1.147d1b190ca46p-3, -0x1.04d39c1003aedp-59}, -0x1.01ccafd71bfc1p-5},
    {{0x1.10845e1dcb19ap-3, 0x1.34c67e3a7ac11p-58}, -0x1.f53cfd5c11186p-6},
    {{0x1.0ca7c44d709ap-3, 0x1.6de28367b1e79p-57}, -0x1.e774e0c5f564cp-6},
    {{0x1.08e62ce8c89adp-3, -0x1.dc926b221fa47p-57}, -0x1.da3953352497p-6},
    {{0x1.053e861ffc32bp-3, -0x1.2f6f8cb2b0998p-58}, -0x1.cd831a6b740b8p-6},
    {{0x1.01afcc22e71b8p-3, 0x1.fef1f095792a8p-60}, -0x1.c14b6f7f3c2fp-6},
    {{0x1.fc721085dd723p-4, -0x1.02e651994b314p-58}, -0x1.b58bf67a385f3p-6},
    {{0x1.f5b2a049cf4c6p-4, -0x1.fc4bbbfb1695ap-58}, -0x1.aa3eb6a946f7ep-6},
    {{0x1.ef1f8a0371197p-4, -0x1.0c7c92134a7bp-59}, -0x1.9f5e138ccd942p-6},
    {{0x1.e8b725e90fb8dp-4, 0x1.6a2cc3496a0adp-58}, -0x1.94e4c65b27fd6p-6},
    {{0x1.e277e0aabb532p-4, -0x1.5424ffbbd2763p-58}, -0x1.8acdd807fd07ep-6},
    {{0x1.dc603a3e77e9bp-4, -0x1.d4e9c037b2163p-59}, -0x1.81149bc4a104bp-6},
    {{0x1.d66ec4c18c3efp-4, -0x1.0da77aebb978ap-59}, -0x1.77b4a9eed63d8p-6},
    {{0x1.d0a2236d493eap-4, -0x1.a31a94d69e2p-59}, -0x1.6ea9db64452a6p-6},
    {{0x1.caf9099dc8c46p-4, 0x1.c1fa833f1bcddp-58}, -0x1.65f04531f3666p-6},
    {{0x1.c57239e943d1ap-4, -0x1.0e682190858dbp-59}, -0x1.5d843497d4f3ap-6},
    {{0x1.c00c8546be50ap-4, -0x1.1a1a885eccbafp-58}, -0x1.55622b5951f3bp-6},
    {{0x1.bac6ca42e1bfbp-4, 0x1.409abadf6e0f9p-59}, -0x1.4d86dc544600bp-6},
    {{0x1.b59ff441f8dp-4, -0x1.c3ee2bde56888p-60}, -0x1.45ef285897fc9p-6},
    {{0x1.b096face146fep-4, 0x1.97cf1d947d704p-59}, -0x1.3e981b3b1359p-6},
    {{0x1.abaae0f07717ep-4, 0x1.1a6d1536fbd17p-59}, -0x1.377ee91ea83d4p-6},
    {{0x1.a6dab49575b6dp-4, 0x1.c84c90cc5b214p-62}, -0x1.30a0ebefa7ff4p-6},
    {{0x1.a2258dfa0e771p-4, 0x1.5d8fc678cdaafp-61}, -0x1.29fba10cf878fp-6},
    {{0x1.9d8a8f2284f2cp-4, -0x1.5b0277fa1ecb8p-58}, -0x1.238ca71b93fc3p-6},
    {{0x1.9908e359616dfp-4, -0x1.86c5700392892p-58}, -0x1.1d51bc00fe192p-6},
    {{0x1.949fbeb63d761p-4, 0x1.e8e2b812ca74p-59}, -0x1.1748bb019ff2dp-6},
    {{0x1.904e5dabd3f12p-4, -0x1.a4f16c1fb389bp-60}, -0x1.116f9b0042596p-6},
    {{0x1.8c14049cd551ep-4, -0x1.060a6f657761dp-59}, -0x1.0bc46cdc18fe6p-6},
    {{0x1.87efff770a69ap-4, 0x1.2e8275eb1ee67p-58}, -0x1.064559eb0983ep-6},
    {{0x1.83e1a154593d6p-4, -0x1.938ac7959fd51p-58}, -0x1.00f0a28e0b70dp-6},
    {{0x1.7fe8442147739p-4, 0x1.9bf4a80046b45p-58}, -0x1.f78939bb5783cp-7},
    {{0x1.7c0348489d721p-4, 0x1.ca9cebb9a1c44p-58}, -0x1.ed7f66d9d09fep-7},
};

/* 1 / sqrt(pi), and 2^200 / e^100. */
static const struct pair INVERSE_ROOT_PI = {0x1.20dd750429b6dp-1, 0x1.1ae3a914fed8p-57},
                         UNSHIFT = {0x1.a8c1f14e2af5dp+55, -0x1.43089bb228e2cp+1};

static struct pair near_zero(double x) {
  // (-1)^n / (n! (2 n + 1)), from n = 1.
  static const double series[] = {-1. / 3,       1. / 10,       -1. / 42,        1. / 216,
                                  -1. / 1320,    1. / 9360,     -1. / 75600,     1. / 685440,
                                  -1. / 6894720, 1. / 76204800, -1. / 918086400, 1. / 11975040000};
  double square = x * x, sum = 0;
  for (size_t i = COUNT(series); i--;) sum = (sum + series[i]) * square;
  return pair_product(ordered_sum(2 * x, 2 * x * sum), INVERSE_ROOT_PI);
}

static struct pair scaled_complement(double x) {
  if (x >= 6) {
    double tail = 0;
    for (int n = 16; n; n--) tail = 0.5 * n / (x + tail);
    return pair_quotient(INVERSE_ROOT_PI, ordered_sum(x, tail));
  }
  int j = x * 16 + 0.5;
  double a = j / 16., h = x - a, before = nodes[j - 8].value.hi, term = nodes[j - 8].slope * h,
         first = term, rest = 0;
  for (int n = 2; n <= 10; n++) {
    double next = (a * term + h * before) * (2 * h / n);
    before = term, rest += term = next;
  }
  return ordered_sum(nodes[j - 8].value.hi, first + (rest + nodes[j - 8].value.lo));
}

/* e^shift erfc x, for x from 1/2 to 28. */
static struct pair complement(double x, double shift) {
  double head = leading_half(x), excess = (x - head) * (x + head);
  struct pair weight = __exp_as_pair(shift - head * head);
  weight.lo -= rounded(weight) * excess * (1 - excess * (1. / 2 - excess * (1. / 6)));
  return pair_product(ordered_sum(weight.hi, weight.lo), scaled_complement(x));
}

double erf(double x) {
  u64 size = magnitude_bits(x);
  if (size < POWER_BITS(-900)) return with_sign_of(rounded(near_zero(x * 0x1p200)) * 0x1p-200, x);
  if (size < POWER_BITS(-1)) return rounded(near_zero(x));
  if (size >= bits_of(6)) return x != x ? x + x : with_sign_of(1, x);
  return with_sign_of(rounded(pair_plus(single(1), negated(complement(magnitude(x), 0)))), x);
}

double erfc(double x) {
  if (magnitude_bits(x) < POWER_BITS(-1))
    return rounded(pair_plus(single(1), negated(near_zero(x))));
  if (!isfinite(x)) return x != x ? x + x : x < 0 ? 2 : 0;
  if (x < 0) return x < -6 ? 2 : rounded(pair_plus(single(2), negated(complement(-x, 0))));
  if (x < 24) return rounded(complement(x, 0));
  double result = x < 28 ? rounded(pair_product(complement(x, 100), UNSHIFT)) * 0x1p-200 : 0;
  return result == 0 ? __math_underflow(1) : result;
}

float erff(float x) { return erf(x); }
float erfcf(float x) { return narrow(erfc(x)); }
