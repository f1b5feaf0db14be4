; Estimates of BASIC's functions, along straight lines between the points of a table.

; What the points' rounding and the curves' bending can come to, in 2 ^ -24.
estimate_curve_error equ 600

variable estimate_aside 16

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

; The accumulator times the constant hl, as a whole part b, modulo 256, and a fraction a:hl with
; its error de. cf if that error is too great.
routine estimate_split
        call estimate_multiply
        call estimate_fetch
        ld b,0
        dec c
        jp p,.whole
        call estimate_fraction
        or a
        ret
.whole: add hl,hl
        rla
        rl b
        sla e
        rl d
        scf
        bit 6,d
        ret nz
        dec c
        jp p,.whole
        or a
        ret

; a:hl = 1 - a:hl, with its error in de.
routine estimate_complement
        ld c,a
        ld a,l
        cpl
        ld l,a
        ld a,h
        cpl
        ld h,a
        ld a,c
        cpl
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
        call estimate_split
        ld c,a
        jr c,.lose
        pop af
        add a,b
        rra
        ld b,a
        ld a,c
        call c,estimate_complement
        ld c,a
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

routine estimate_tan novideo
        ld de,estimate_aside
        call estimate_keep
        call estimate_sin
        ld de,estimate_aside+8
        call estimate_keep
        ld hl,estimate_aside
        call estimate_load
        call estimate_cos
        ld hl,estimate_aside+8
        jp estimate_divide

; A power of two, whose curve is halved.
routine estimate_exp novideo
        ld a,(estimate+estimate_exponent)
        sub 6
        jp p,estimate_lose
        ld hl,estimate_doublings_in_e
        call estimate_split
        jp c,estimate_lose
        inc b
        ld c,a
        ld a,(estimate+estimate_sign)
        rla
        ld a,c
        jr nc,.signed
        ld a,1
        sub b
        ld b,a
        ld a,c
        call estimate_complement
.signed:
        ld c,b
        ld b,0
        ld ix,estimate_doubling_curve
        jp estimate_curve

; The exponent plus the binary logarithm of what follows the size's top bit.
routine estimate_log novideo
        call estimate_fetch
        bit 7,b
        jp nz,estimate_lose
        add hl,hl
        rla
        jp nc,estimate_lose
        push bc
        ; The size was doubled, and the curve's slope is under 1.5.
        push hl
        ld h,d
        ld l,e
        add hl,hl
        add hl,de
        ex de,hl
        pop hl
        ld bc,0
        ld ix,estimate_logarithm_curve
        call estimate_curve
        ld de,estimate_aside
        call estimate_keep
        pop hl
        dec l
        ld a,l
        rla
        sbc a,a
        ld h,a
        call estimate_word
        ld hl,estimate_aside
        call estimate_add
        ld hl,estimate_log_of_two
        jp estimate_multiply
