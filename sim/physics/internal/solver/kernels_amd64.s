//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "lanes_amd64.h"
#include "row_amd64.h"
#include "weigh_amd64.h"

// Each function here is its namesake in kernels.go.

// func accelerateAVX2(motions, pushes []Motion)
TEXT ·accelerateAVX2(SB), NOSPLIT, $0-48
	MOVQ motions_base+0(FP), AX
	MOVQ motions_len+8(FP), CX
	MOVQ pushes_base+24(FP), BX
	SHLQ $4, CX

two:
	VMOVDQU -32(AX)(CX*1), Y0
	VPADDD  -32(BX)(CX*1), Y0, Y0
	VMOVDQU Y0, -32(AX)(CX*1)
	SUBQ    $32, CX
	JNZ     two
	VZEROUPPER
	RET

// func moveAVX2(motions, limits, moved []Motion)
TEXT ·moveAVX2(SB), NOSPLIT, $0-72
	MOVQ  motions_base+0(FP), AX
	MOVQ  motions_len+8(FP), CX
	MOVQ  limits_base+24(FP), BX
	MOVQ  moved_base+48(FP), DX
	SHLQ  $4, CX
	VPXOR ZERO, ZERO, ZERO

two:
	VMOVDQU -32(BX)(CX*1), Y1
	VPMINSD -32(AX)(CX*1), Y1, Y0
	VPSUBD  Y1, ZERO, Y1
	VPMAXSD Y1, Y0, Y0
	VMOVDQU Y0, -32(AX)(CX*1)
	VMOVDQU Y0, -32(DX)(CX*1)
	SUBQ    $32, CX
	JNZ     two
	VZEROUPPER
	RET

// The loops over batches share their ending. SECOND is 0 if the contacts have one point.
#define UNTIL_DONE(loop) \
	ADDQ $batch__size, BATCH; \
	DECQ LEFT; \
	JNZ  loop; \
	VZEROUPPER; \
	RET

// func weighAVX2(batches []batch, seconds []second)
TEXT ·weighAVX2(SB), NOSPLIT, $0-48
	MOVQ batches_base+0(FP), BATCH
	MOVQ batches_len+8(FP), LEFT
	MOVQ seconds_base+24(FP), SECOND
	BEGIN

batch:
	WEIGH(BATCH, batch_first)
	WEIGH(BATCH, batch_rub)
	TESTQ SECOND, SECOND
	JZ    done
	WEIGH(SECOND, second_row)
	COUPLE
	ADDQ  $second__size, SECOND

done:
	UNTIL_DONE(batch)

// func warmAVX2(batches []batch, seconds []second, motions []Motion)
TEXT ·warmAVX2(SB), NOSPLIT, $0-72
	MOVQ batches_base+0(FP), BATCH
	MOVQ batches_len+8(FP), LEFT
	MOVQ seconds_base+24(FP), SECOND
	MOVQ motions_base+48(FP), MOTIONS
	BEGIN

batch:
	SLOTS
	GATHER(MOTIONS)
	VMOVDQU batch_first+row_load(BATCH), Y4
	TESTQ   SECOND, SECOND
	JNZ     twoPoints
	TURN(BATCH, batch_first, Y4)

friction:
	VMOVDQU batch_rub+row_load(BATCH), Y5
	TURN(BATCH, batch_rub, Y5)
	ALONG_NORMAL(Y4, Y6, Y7)
	AND_ACROSS(Y5, Y6, Y7)
	SHOVE(Y6, Y7)
	SCATTER
	UNTIL_DONE(batch)

twoPoints:
	VMOVDQU second_row+row_load(SECOND), Y5
	TURN_BOTH(Y4, Y5, Y6)
	ADDQ    $second__size, SECOND
	JMP     friction

// func pushAVX2(batches []batch, seconds []second, motions []Motion)
TEXT ·pushAVX2(SB), NOSPLIT, $0-72
	MOVQ batches_base+0(FP), BATCH
	MOVQ batches_len+8(FP), LEFT
	MOVQ seconds_base+24(FP), SECOND
	MOVQ motions_base+48(FP), MOTIONS
	BEGIN

batch:
	SLOTS
	GATHER(MOTIONS)
	PARTING(Y6, Y7, Y5)
	SPEED(BATCH, batch_first, Y5, Y4)
	BIAS(BATCH, batch_first, Y4, Y6)
	WANTED(BATCH, batch_first, rowLoad_impulse, Y4)
	TESTQ SECOND, SECOND
	JNZ   twoPoints
	GIVE(Y6, Y4)
	PRESSING(Y4)
	PUSHED(BATCH, batch_first, Y4)
	TURN(BATCH, batch_first, Y4)

centres:
	ALONG_NORMAL(Y4, Y6, Y7)
	SHOVE(Y6, Y7)
	SCATTER
	UNTIL_DONE(batch)

twoPoints:
	SPEED(SECOND, second_row, Y5, Y5)
	BIAS(SECOND, second_row, Y5, Y7)
	WANTED(SECOND, second_row, rowLoad_impulse, Y5)
	VMOVDQA Y4, Y8
	AGREE(GIVE, rowLoad_impulse, Y8, Y5, Y6, Y7, Y4, Y9)
	PUSHED(BATCH, batch_first, Y4)
	PUSHED(SECOND, second_row, Y9)
	TURN_BOTH(Y4, Y9, Y6)
	ADDQ    $second__size, SECOND
	JMP     centres

// func relaxAVX2(batches []batch, seconds []second, motions, moved []Motion)
TEXT ·relaxAVX2(SB), NOSPLIT, $0-96
	MOVQ batches_base+0(FP), BATCH
	MOVQ batches_len+8(FP), LEFT
	MOVQ seconds_base+24(FP), SECOND
	MOVQ motions_base+48(FP), MOTIONS
	MOVQ moved_base+72(FP), MOVED
	BEGIN

batch:
	// Y10 and Y11 get the speeds at which the gaps may close.
	SLOTS
	GATHER(MOVED)
	PARTING(Y6, Y7, Y5)
	SPEED(BATCH, batch_first, Y5, Y10)
	WIDEN(BATCH, batch_first, Y10)
	TESTQ SECOND, SECOND
	JNZ   twoPoints

	GATHER(MOTIONS)
	PARTING(Y6, Y7, Y5)
	SLIDING(Y6, Y7, Y7)
	SPEED(BATCH, batch_first, Y5, Y4)
	VPADDD  Y10, Y4, Y4
	WANTED(BATCH, batch_first, rowLoad_pushed, Y4)
	PRESSING(Y4)
	VMOVDQA Y4, Y8
	VPBLENDD $0xaa, ZERO, Y4, Y10
	KEEP(BATCH, batch_first, Y4)
	TURN(BATCH, batch_first, Y4)

friction:
	// Y4 is the change along the normal, Y7 the sliding, Y8 the grip, and Y10 the impulses.
	VPMINSD BOUND(splats_grip), Y8, Y8
	VPMULDQ batch_mix+4(BATCH), Y8, Y8
	SCALE(Y8)
	VPSUBD  Y8, ZERO, Y9
	SPEED(BATCH, batch_rub, Y7, Y5)
	VPADDD  batch_rub+row_state(BATCH), Y5, Y5
	WANTED(BATCH, batch_rub, rowLoad_impulse, Y5)
	VPMINSD Y8, Y5, Y5
	VPMAXSD Y9, Y5, Y5
	VMOVDQA Y5, Y11
	VMOVDQU batch_rub+row_load(BATCH), Y9
	VPSUBD Y9, Y5, Y5
	ALONG_NORMAL(Y4, Y6, Y7)
	AND_ACROSS(Y5, Y6, Y7)
	TURN(BATCH, batch_rub, Y5)
	SHOVE(Y6, Y7)
	SCATTER

	// Nothing in this batch waits for the rest.
	VPABSD Y9, Y9
	CEILING(Y9, Y8)
	VPSUBD Y8, ZERO, Y9
	VPMINSD Y8, Y11, Y11
	VPMAXSD Y9, Y11, Y11
	VMOVDQU Y11, batch_rub+row_load(BATCH)
	TALLY(Y10)
	UNTIL_DONE(batch)

twoPoints:
	SPEED(SECOND, second_row, Y5, Y11)
	WIDEN(SECOND, second_row, Y11)

	GATHER(MOTIONS)
	PARTING(Y6, Y7, Y5)
	SLIDING(Y6, Y7, Y7)
	SPEED(BATCH, batch_first, Y5, Y6)
	SPEED(SECOND, second_row, Y5, Y5)
	VPADDD Y10, Y6, Y6
	VPADDD Y11, Y5, Y5
	WANTED(BATCH, batch_first, rowLoad_pushed, Y6)
	WANTED(SECOND, second_row, rowLoad_pushed, Y5)
	AGREE(RIGID, rowLoad_pushed, Y6, Y5, ZERO, ZERO, Y4, Y9)
	VPADDD Y4, Y9, Y8
	VPSLLQ $32, Y9, Y10
	VPBLENDD $0xaa, Y10, Y4, Y10
	KEEP(BATCH, batch_first, Y4)
	KEEP(SECOND, second_row, Y9)
	TURN_BOTH(Y4, Y9, Y6)
	ADDQ   $second__size, SECOND
	JMP    friction
