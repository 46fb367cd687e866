// The macros here are the functions of row.go, for four lanes at once.
//
// AVX2 multiplies the low 32 bits of each 64 into all 64. So a lane is 64 bits
// wide, a value is in its low half, and the high half may hold anything. The second
// of a pair of fields is read by starting 4 bytes later. A row is given as a register
// and an offset.

// The registers.
#define BATCH   SI
#define SECOND  DI
#define MOTIONS AX
#define MOVED   BX
#define LEFT    CX
// R8 to R11 hold where each lane's first body is, and R12, R13, R14 and DX its second.

#define A_XY    Y0 // X in the low half, and Y in the high
#define A_TURN  Y1
#define B_XY    Y2
#define B_TURN  Y3
#define T0      Y12 // any macro may use these two
#define T1      Y13
#define ZERO    Y14
#define HALF    Y15

#define BOUND(name) ·bounds+name(SB)

#define BEGIN \
	MOVQ         $(const_one/2), DX; \
	VMOVQ        DX, X15; \
	VPBROADCASTQ X15, HALF; \
	VPXOR        ZERO, ZERO, ZERO

#define SLOT(offset, r) \
	MOVL batch_slots+offset(BATCH), r; \
	SHLQ $4, r

#define SLOTS \
	SLOT(0, R8); SLOT(8, R9); SLOT(16, R10); SLOT(24, R11); \
	SLOT(4, R12); SLOT(12, R13); SLOT(20, R14); SLOT(28, DX)

#define GATHER_SIDE(from, r0, r1, r2, r3, xy, turn) \
	VMOVDQU     (from)(r0*1), X12; \
	VMOVDQU     (from)(r1*1), X13; \
	VINSERTI128 $1, (from)(r2*1), T0, T0; \
	VINSERTI128 $1, (from)(r3*1), T1, T1; \
	VPUNPCKLQDQ T1, T0, xy; \
	VPUNPCKHQDQ T1, T0, turn

#define GATHER(from) \
	GATHER_SIDE(from, R8, R9, R10, R11, A_XY, A_TURN); \
	GATHER_SIDE(from, R12, R13, R14, DX, B_XY, B_TURN)

#define SCATTER_SIDE(r0, r1, r2, r3, xy, turn) \
	VPUNPCKLQDQ  turn, xy, T0; \
	VPUNPCKHQDQ  turn, xy, T1; \
	VMOVDQU      X12, (MOTIONS)(r0*1); \
	VMOVDQU      X13, (MOTIONS)(r1*1); \
	VEXTRACTI128 $1, T0, (MOTIONS)(r2*1); \
	VEXTRACTI128 $1, T1, (MOTIONS)(r3*1)

#define SCATTER \
	SCATTER_SIDE(R8, R9, R10, R11, A_XY, A_TURN); \
	SCATTER_SIDE(R12, R13, R14, DX, B_XY, B_TURN)

#define SCALE(n) \
	VPADDQ HALF, n, n; \
	VPSRLQ $const_coefficientBits, n, n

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

#define STORE_PAIR(a, b, to) \
	VPSLLQ   $32, b, T0; \
	VPBLENDD $0xaa, T0, a, T0; \
	VMOVDQU  T0, to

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
