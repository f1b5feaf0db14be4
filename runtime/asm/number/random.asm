; RND: the interpreter's sequence, x = (21132486540519 * x + 14389820420821) mod 10^14.

variable random_state 7 within_page

; Row n is the last 14 digits of n, and of 10 * n, times the multiplier.
data random_multiples within_page
        db 00h,00h,00h,00h,00h,00h,00h,0,00h,00h,00h,00h,00h,00h,00h,0
        db 21h,13h,24h,86h,54h,05h,19h,0,11h,32h,48h,65h,40h,51h,90h,0
        db 42h,26h,49h,73h,08h,10h,38h,0,22h,64h,97h,30h,81h,03h,80h,0
        db 63h,39h,74h,59h,62h,15h,57h,0,33h,97h,45h,96h,21h,55h,70h,0
        db 84h,52h,99h,46h,16h,20h,76h,0,45h,29h,94h,61h,62h,07h,60h,0
        db 05h,66h,24h,32h,70h,25h,95h,0,56h,62h,43h,27h,02h,59h,50h,0
        db 26h,79h,49h,19h,24h,31h,14h,0,67h,94h,91h,92h,43h,11h,40h,0
        db 47h,92h,74h,05h,78h,36h,33h,0,79h,27h,40h,57h,83h,63h,30h,0
        db 69h,05h,98h,92h,32h,41h,52h,0,90h,59h,89h,23h,24h,15h,20h,0
        db 90h,19h,23h,78h,86h,46h,71h,0,01h,92h,37h,88h,64h,67h,10h,0

hook boot when random_step
        call random_reset

routine random_reset clobbers(af, bc, de, hl) novideo
        ld hl,.seed-1
; Starts again from the 7 bytes after hl.
random_seed:
        inc hl
        ld de,random_state
        ld bc,7
        ldir
        ret
.seed:  db 40h,64h,96h,51h,37h,23h,58h

; The sum gathers in registers. A byte's products reach only itself and those before it, so each
; enters the addition further up: a step takes 5 bytes, or 7 on half an index register.
routine random_step
        ld bc,1438h
        ld de,9820h
        ld iyl,42h
        ld ix,0821h
        ld h,high random_multiples
    rept 7,place
        ld a,(random_state+place)
        and 0F0h
        add a,low (random_multiples+14)
        ld l,a
        call .end-5*place-2*((place-3) & (place>3))
        ld a,(random_state+place)
        add a,a
        add a,a
        add a,a
        add a,a
        add a,low (random_multiples+6)
        ld l,a
        call .end-5*place-2*((place-3) & (place>3))
    endm
        ld hl,random_state
        ld (hl),b
        inc l
        ld (hl),c
        inc l
        ld (hl),d
        inc l
        ld (hl),e
        ld a,iyl
        ld (random_state+4),a
        ld a,ixh
        ld (random_state+5),a
        ld a,ixl
        ld (random_state+6),a
        ret
        ld a,ixl
        adc a,(hl)
        daa
        ld ixl,a
        dec l
        ld a,ixh
        adc a,(hl)
        daa
        ld ixh,a
        dec l
        ld a,iyl
        adc a,(hl)
        daa
        ld iyl,a
        dec l
        ld a,e
        adc a,(hl)
        daa
        ld e,a
        dec l
        ld a,d
        adc a,(hl)
        daa
        ld d,a
        dec l
        ld a,c
        adc a,(hl)
        daa
        ld c,a
        dec l
.end:   ld a,b
        adc a,(hl)
        daa
        ld b,a
        ret

; RND of a negative number reseeds, and RND(0) repeats the last result.
routine number_rnd in(hl) out(hl) novideo
        call number_sign
        jp z,random_value
        jp p,number_random
        call decimal_operand
        call random_seed
        jp number_random

; RND(1). About 3,300 cycles.
routine number_random out(hl) novideo
        call random_step
random_value:
        ld hl,number_result
        ld (hl),number_bias
        ld de,number_result+1
        ld hl,random_state
    rept 7
        ldi
    endm
        xor a
        ld (de),a
        jp decimal_normalise

; INT(RND(1) * hl), for hl from 0 to 32767.
routine random_below in(hl) out(hl) novideo
        call random_product
        ret c
        jp number_to_integer

; INT(RND(1) * hl + de), for a natural number and an integer whose sum is one. The sum may round up.
routine random_between in(hl, de) out(hl) novideo
        push de
        call random_product
        pop de
        jr nc,.exactly
        add hl,de
        ret
.exactly:
        call number_operand
        call number_add
        jp number_floor_integer

; RND(1) * hl: its whole part with cf set, if it is well short of the next, or else the number.
routine random_product in(hl) out(hl, cf) novideo
        push hl
        call random_step
        pop de
        ld a,d
        or a
        jr nz,.exactly
        ; With two digits of the state, the product is too small by less than e hundredths.
        ld a,(random_state)
        call bcd_multiply
        ld c,100
        call divide_16_8
        ld b,a
        add a,e
        jr c,.closer
        cp c
        ret c
        ; With four, by less than e ten-thousandths.
.closer:
        push hl
        push bc
        ld a,(random_state+1)
        call bcd_multiply
        ld c,100
        call divide_16_8
        pop af
        ld c,a
        ld b,h
        add hl,bc
        ld c,100
        call divide_16_8
        pop bc
        add hl,bc
        cp 96
        ret c
.exactly:
        push de
        call random_value
        pop de
        call number_operand
        call number_multiply
        or a
        ret
