// The macros here are the functions of weigh.go, for four lanes at once.

#define LEVER(base, row, side, n) \
	VMOVDQU   row+row_lever+side(base), n; \
	VPMULDQ   batch_turning+side(BATCH), n, n; \
	VPCMPGTQ  BOUND(splats_lever), n, T0; \
	VPCMPGTQ  BOUND(splats_leastLever), n, T1; \
	VBLENDVPD T0, BOUND(splats_lever), n, n; \
	VMOVDQU   BOUND(splats_leastLever), T0; \
	VBLENDVPD T1, n, T0, n; \
	VPADDQ    BOUND(splats_halfLever), n, n; \
	VPSRLQ    $const_leverShift, n, n

// RECIPROCAL takes all 64 bits of n, which is below 2^52. A float holds that and the dividend
// exactly, and their quotient, rounded, never reaches a whole number that it is short of.
// So this is the division of integers.
#define RECIPROCAL(n) \
	VPOR     BOUND(splats_magic), n, n; \
	VSUBPD   BOUND(splats_magic), n, n; \
	VMOVDQU  BOUND(splats_dividend), T0; \
	VDIVPD   n, T0, n; \
	VROUNDPD $0x0b, n, n; \
	VADDPD   BOUND(splats_magic), n, n

// WEIGH leaves the levers in Y4 and Y5, the yields in Y6 and Y7, and the mass in Y8.
#define WEIGH(base, row) \
	LEVER(base, row, 0, Y4); \
	LEVER(base, row, 4, Y5); \
	VMOVDQU BOUND(splats_one), Y7; \
	VPSUBD  batch_mix(BATCH), Y7, Y7; \
	VPMULDQ batch_mix(BATCH), Y4, Y6; \
	VPMULDQ Y7, Y5, Y7; \
	SCALE(Y6); \
	SCALE(Y7); \
	STORE_PAIR(Y4, Y5, row+row_lever(base)); \
	STORE_PAIR(Y6, Y7, row+row_yield(base)); \
	VPMULDQ Y4, Y6, Y8; \
	VPMULDQ Y5, Y7, T0; \
	VPADDQ  T0, Y8, Y8; \
	VPSRLQ  $const_coefficientBits, Y8, Y8; \
	VPADDQ  BOUND(splats_wideOne), Y8, Y8; \
	RECIPROCAL(Y8); \
	VMOVDQU row+row_state(base), T1; \
	STORE_PAIR(T1, Y8, row+row_state(base))

// COUPLE follows the WEIGH of the second point.
#define COUPLE \
	VPMULDQ  batch_first+row_yield(BATCH), Y4, Y4; \
	VPMULDQ  batch_first+row_yield+4(BATCH), Y5, Y5; \
	VPADDQ   Y5, Y4, Y4; \
	VPADDQ   BOUND(splats_oneSquared), Y4, Y4; \
	VPSRLQ   $(const_coefficientBits+const_couplingShift), Y4, Y4; \
	VPMULDQ  Y8, Y4, Y5; \
	VPMULDQ  batch_first+row_state+4(BATCH), Y4, Y4; \
	VPSRLQ   $(const_coefficientBits-const_couplingShift), Y4, Y4; \
	VPSRLQ   $(const_coefficientBits-const_couplingShift), Y5, Y5; \
	STORE_PAIR(Y4, Y5, second_pull(SECOND)); \
	VPMULDQ  Y4, Y5, Y4; \
	SCALE(Y4); \
	VMOVDQU  BOUND(splats_one), Y5; \
	VPSUBD   Y4, Y5, Y4; \
	VPMAXSD  BOUND(splats_leastPivot), Y4, Y4; \
	VPBLENDD $0xaa, ZERO, Y4, Y4; \
	RECIPROCAL(Y4); \
	VMOVDQU  Y4, second_gain(SECOND)
