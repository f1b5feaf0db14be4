; Estimates of SIN, COS, ATN and SQR, along straight lines between the points of a table.

; What the points' rounding and the curves' bending can come to, in 2 ^ -24.
estimate_curve_error equ 600

; The accumulator = the rising curve ix at the fraction a:hl, with error de, exponent c and sign b.
; A curve is 129 words.
routine estimate_curve
        push bc
        ex de,hl
        ld bc,estimate_curve_error
        add hl,bc
        push hl
        srl a
        rr d
        rr e
        push de
        pop iy
        add a,a
        ld e,a
        ld d,0
        add ix,de
        ld a,(ix+2)
        sub (ix+0)
        ld e,d
        ld d,a
        ld a,(ix+3)
        sbc a,(ix+1)
        ld c,a
        xor a
        ld h,a
        ld l,a
        ld b,iyl
        call estimate_scale
        ld b,iyh
        call estimate_scale
        ld d,(ix+0)
        add hl,de
        adc a,(ix+1)
        pop de
        pop bc
        jp estimate_settle

; The accumulator as a fraction in a:hl, with its error in de, if its exponent is not over 0.
routine estimate_fraction
        ld a,(estimate+estimate_exponent)
        neg
        push af
        call estimate_fetch
        pop bc
        call estimate_shift
        inc de
        inc de
        ret

routine estimate_cos novideo
        call estimate_abs
        ld a,1
        jr .turn
entry estimate_sin novideo
        xor a
.turn:  push af
        ld hl,estimate_quarters_in_a_radian
        call estimate_multiply
        call estimate_fetch
        ld b,0
        dec c
        jp p,.whole
        call estimate_fraction
        jr .split
        ; The whole quarters of a turn gather in b.
.whole: bit 6,d
        jr nz,.lose
        add hl,hl
        rla
        rl b
        sla e
        rl d
        dec c
        jp p,.whole
        bit 6,d
        jr nz,.lose
.split: ld c,a
        pop af
        add a,b
        rra
        ld b,a
        ld a,c
        jr nc,.rising
        ld a,l
        cpl
        ld l,a
        ld a,h
        cpl
        ld h,a
        ld a,c
        cpl
        ld c,a
        inc de
.rising:
        ld a,(estimate+estimate_sign)
        rrc b
        xor b
        ld b,a
        ld a,c
        ; The curve's slope is under 2.
        sla e
        rl d
        ld c,0
        ld ix,estimate_sine_curve
        jp estimate_curve
.lose:  pop af
        jp estimate_lose

routine estimate_atn novideo
        ld a,(estimate+estimate_exponent)
        dec a
        jp m,.gentle
        ; A right angle less the angle of the inverse.
        ld a,(estimate+estimate_sign)
        push af
        call estimate_abs
        ld hl,estimate_unity
        call estimate_divide
        ld a,(estimate+estimate_exponent)
        dec a
        push af
        call m,.gentle
        pop af
        call p,estimate_lose
        ld hl,estimate_right_angle
        call estimate_subtract
        pop af
        ld (estimate+estimate_sign),a
        ret
.gentle:
        call estimate_fraction
        ld bc,(estimate+estimate_exponent)
        ld c,0
        ld ix,estimate_arctangent_curve
        jp estimate_curve

routine estimate_sqr novideo
        call estimate_fetch
        or a
        jp p,estimate_lose
        bit 7,b
        jp nz,estimate_lose
        ; From a quarter up, the curve's slope is at most 1.
        sra c
        jr nc,.even
        inc c
        srl a
        rr h
        rr l
.even:  ld ix,estimate_root_curve-2*32
        jp estimate_curve
