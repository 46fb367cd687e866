// How the assembly holds a batch.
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

#define STORE_PAIR(a, b, to) \
	VPSLLQ   $32, b, T0; \
	VPBLENDD $0xaa, T0, a, T0; \
	VMOVDQU  T0, to
