// The macros here are the functions of row.go, for four lanes at once.

// PARTING gives the speed of the centres along the normal, unscaled and with the half
// that rounds it. It leaves their relative velocity in x and y, for SLIDING.
#define PARTING(x, y, out) \
	VPSUBD  A_XY, B_XY, x; \
	VPSRLQ  $32, x, y; \
	VPMULDQ batch_normal(BATCH), x, out; \
	VPMULDQ batch_normal+4(BATCH), y, T0; \
	VPADDQ  HALF, out, out; \
	VPADDQ  T0, out, out

#define SLIDING(x, y, out) \
	VPMULDQ batch_normal+4(BATCH), x, T0; \
	VPMULDQ batch_normal(BATCH), y, out; \
	VPADDQ  HALF, out, out; \
	VPSUBQ  T0, out, out

#define SPEED(base, row, linear, out) \
	VPMULDQ row+row_lever+4(base), B_TURN, T0; \
	VPMULDQ row+row_lever(base), A_TURN, T1; \
	VPSUBQ  T1, T0, T0; \
	VPADDQ  T0, linear, out; \
	VPSRLQ  $const_coefficientBits, out, out

// WANTED turns an excess of speed into an impulse. The old one is at an offset in rowLoad.
#define WANTED(base, row, old, n) \
	VPMULDQ row+row_state+4(base), n, n; \
	SCALE(n); \
	VMOVDQU row+row_load+old(base), T0; \
	VPSUBD  n, T0, n

// BIAS adds to a speed, and gives the mask of the lanes that are soft.
#define BIAS(base, row, n, soft) \
	VMOVDQU row+row_state(base), soft; \
	VPSRAD  $const_pushShift, soft, T0; \
	VPMAXSD soft, T0, T0; \
	VPMAXSD BOUND(splats_leastPush), T0, T0; \
	VPSRAD  $31, soft, soft; \
	VPADDD  T0, n, n

#define GIVE(soft, n) \
	VPSRAVD batch_firmness(BATCH), n, T0; \
	VPAND   soft, T0, T0; \
	VPSUBD  T0, n, n

#define RIGID(soft, n)

#define PRESSING(n) \
	VPMAXSD ZERO, n, n; \
	VPMINSD BOUND(splats_impulse), n, n

// YIELDING gives what a point wants once the other's impulse has changed by n.
#define YIELDING(side, wanted, n) \
	VPMULDQ second_pull+side(SECOND), n, n; \
	SCALE(n); \
	VPSUBD  n, wanted, n

// AGREE takes GIVE or RIGID as give.
#define AGREE(give, old, wanted, nextWanted, soft, nextSoft, impulse, next) \
	VMOVDQA nextWanted, impulse; \
	give(nextSoft, impulse); \
	VPSUBD  second_row+row_load+old(SECOND), impulse, impulse; \
	YIELDING(0, wanted, impulse); \
	give(soft, impulse); \
	VPSUBD  batch_first+row_load+old(BATCH), impulse, impulse; \
	VPMINSD BOUND(splats_guess), impulse, impulse; \
	VPMAXSD BOUND(splats_leastGuess), impulse, impulse; \
	VPMULDQ second_gain(SECOND), impulse, impulse; \
	SCALE(impulse); \
	VPADDD  batch_first+row_load+old(BATCH), impulse, impulse; \
	PRESSING(impulse); \
	VPSUBD  batch_first+row_load+old(BATCH), impulse, next; \
	YIELDING(4, nextWanted, next); \
	give(nextSoft, next); \
	PRESSING(next); \
	VPSUBD  second_row+row_load+old(SECOND), next, impulse; \
	YIELDING(0, wanted, impulse); \
	give(soft, impulse); \
	PRESSING(impulse)

// PUSHED and KEEP turn an impulse into its change.
#define PUSHED(base, row, n) \
	VMOVDQU row+row_load(base), T1; \
	STORE_PAIR(T1, n, row+row_load(base)); \
	VPSUBD  T1, n, n

#define CEILING(old, out) \
	VPSRAD $1, old, out; \
	VPADDD BOUND(splats_freshLoad), out, out; \
	VPADDD old, out, out

#define KEEP(base, row, n) \
	VMOVDQU row+row_load(base), T0; \
	CEILING(T0, T1); \
	VPMINSD n, T1, T1; \
	VPSRLQ  $32, T0, T0; \
	VPSUBD  T0, n, n; \
	VMOVDQU T1, row+row_load(base)

// TALLY takes both points' impulses as a pair.
#define TALLY(pair) \
	VPADDD  batch_totals(BATCH), pair, pair; \
	VPMINSD BOUND(splats_total), pair, pair; \
	VMOVDQU pair, batch_totals(BATCH)

#define WIDEN(base, row, n) \
	VMOVDQU  row+row_state(base), T0; \
	VPADDD   T0, n, n; \
	VPMINSD  BOUND(splats_gap), n, n; \
	VPMAXSD  BOUND(splats_leastGap), n, n; \
	VPBLENDD $0xaa, T0, n, T0; \
	VMOVDQU  T0, row+row_state(base); \
	VPMAXSD  ZERO, n, n

#define SPIN \
	SCALE(T0); \
	SCALE(T1); \
	VPSUBD T0, A_TURN, A_TURN; \
	VPADDD T1, B_TURN, B_TURN

#define TURN(base, row, n) \
	VPMULDQ row+row_yield(base), n, T0; \
	VPMULDQ row+row_yield+4(base), n, T1; \
	SPIN

// TURN_BOTH leaves the sum of the impulses in n.
#define TURN_BOTH(n, next, spare) \
	VPMULDQ batch_first+row_yield(BATCH), n, T0; \
	VPMULDQ second_row+row_yield(SECOND), next, spare; \
	VPADDQ  spare, T0, T0; \
	VPMULDQ batch_first+row_yield+4(BATCH), n, T1; \
	VPMULDQ second_row+row_yield+4(SECOND), next, spare; \
	VPADDQ  spare, T1, T1; \
	VPADDD  next, n, n; \
	SPIN

// ALONG_NORMAL and AND_ACROSS give an impulse's X and Y, unscaled.
#define ALONG_NORMAL(n, x, y) \
	VPMULDQ batch_normal(BATCH), n, x; \
	VPMULDQ batch_normal+4(BATCH), n, y; \
	VPADDQ  HALF, x, x; \
	VPADDQ  HALF, y, y

#define AND_ACROSS(n, x, y) \
	VPMULDQ batch_normal+4(BATCH), n, T0; \
	VPMULDQ batch_normal(BATCH), n, T1; \
	VPSUBQ  T0, x, x; \
	VPADDQ  T1, y, y

// A shift to the left scales a product into the high half, where Y belongs.
#define SHOVE(x, y) \
	VPSRLQ   $const_coefficientBits, x, x; \
	VPSRLQ   $const_coefficientBits, y, T1; \
	VPSLLQ   $(32-const_coefficientBits), y, y; \
	VPMULDQ  batch_mix(BATCH), x, T0; \
	VPMULDQ  batch_mix(BATCH), T1, T1; \
	VPBLENDD $0xaa, y, x, x; \
	VPADDD   x, B_XY, B_XY; \
	SCALE(T0); \
	VPADDQ   HALF, T1, T1; \
	VPSLLQ   $(32-const_coefficientBits), T1, T1; \
	VPBLENDD $0xaa, T1, T0, T0; \
	VPSUBD   T0, A_XY, A_XY; \
	VPSUBD   T0, B_XY, B_XY
