; Sums, products and quotients of estimates.

routine estimate_negate clobbers(af) novideo
        ld a,(estimate+estimate_sign)
        cpl
        jr .store
entry estimate_abs clobbers(af) novideo
        xor a
.store: ld (estimate+estimate_sign),a
        ret

; Rounding to six digits moves a number by up to 5E-6 of itself.
routine estimate_single novideo
        call estimate_fetch
        push hl
        ld hl,86
        add hl,de
        ex de,hl
        pop hl
        jp estimate_settle

; hl - the accumulator.
routine estimate_subtract in(hl) novideo
        call estimate_negate
entry estimate_add in(hl) novideo
        bit 0,(hl)
        jp nz,estimate_lose
        inc hl
        ld de,estimate+estimate_exponent
        ld a,(de)
        sub (hl)
        jp p,.ordered
        neg
        ex de,hl
        ; The one at hl is brought to the exponent of the one at de.
.ordered:
        ld b,a
        ld ixh,d
        ld ixl,e
        inc hl
        inc de
        ld a,(de)
        xor (hl)
        ex af,af'
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld a,(hl)
        inc hl
        inc hl
        ld c,(hl)
        dec hl
        ld h,(hl)
        ld l,a
        call estimate_shift.from_c
        ex de,hl
        ld c,(ix+estimate_error-1)
        ld b,(ix+estimate_error)
        add hl,bc
        ld bc,4
        add hl,bc
        push hl
        ld c,a
        ld b,(ix+estimate_sign-1)
        ld l,(ix+estimate_size-1)
        ld h,(ix+estimate_size)
        ex af,af'
        ld a,(ix+estimate_size+1)
        jp m,.opposed
        add hl,de
        adc a,c
        pop de
        ld c,(ix+0)
        jp c,estimate_settle.halve
        jp estimate_settle
.opposed:
        sbc hl,de
        sbc a,c
        jr nc,.signed
        ld c,a
        ld a,b
        cpl
        ld b,a
        call word_negate
        ld a,0
        sbc a,c
.signed:
        pop de
        ld c,(ix+0)
        jp estimate_settle

; For the estimate hl: c:de = its size, hl = its error. With the accumulator's exponent in a, ix
; gets the sum of the exponents and the sign of a product. A lost one ends the caller.
routine estimate_factor
        bit 0,(hl)
        jr nz,.lost
        inc hl
        add a,(hl)
        ld ixl,a
        inc hl
        ld a,(estimate+estimate_sign)
        xor (hl)
        ld ixh,a
        inc hl
        ld a,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        ld h,b
        ld l,a
        ret
.lost:  pop af
        jp estimate_lose

routine estimate_square novideo
        ld hl,estimate
entry estimate_multiply in(hl) novideo
        ld a,(estimate+estimate_exponent)
        call estimate_factor
        push hl
        ld hl,(estimate+estimate_size)
        ld a,(estimate+estimate_size+2)
        ; The multiplier's zero bytes cost nothing.
        inc l
        dec l
        jr z,.ordered
        ex de,hl
        ld b,a
        ld a,c
        ld c,b
.ordered:
        ld iyh,a
        ld a,h
        ld iyl,a
        ld b,l
        xor a
        ld h,a
        ld l,a
        cp b
        jr nz,.three
        cp iyl
        jr z,.one
        jr .two
.three: call estimate_scale
.two:   ld b,iyl
        call estimate_scale
.one:   ld b,iyh
        call estimate_scale
; Ends a product or a quotient, whose error to the first order is the accumulator's plus what is on
; the stack.
.finish:
        ex (sp),hl
        ld de,(estimate+estimate_error)
        add hl,de
        ld e,h
        ld d,0
        add hl,de
        ld e,3
        add hl,de
        ex de,hl
        pop hl
        ld b,ixh
        ld c,ixl
        jp estimate_settle

; a:hl = (a:hl + c:de * b) / 256.
routine estimate_scale
    rept 8
        srl b
        jr nc,.halve
        add hl,de
        adc a,c
.halve: rra
        rr h
        rr l
    endm
        ret

; hl / the accumulator.
routine estimate_divide in(hl) novideo
        ld a,(estimate+estimate_size+2)
        rla
        jp nc,estimate_lose
        ld a,(estimate+estimate_exponent)
        dec a
        neg
        call estimate_factor
        ld a,c
        ld bc,(estimate+estimate_error)
        add hl,bc
        ld bc,5
        add hl,bc
        push hl
        ex de,hl
        ; A quarter of the dividend over half the divisor is under 1, and never overflows a:hl.
    rept 2
        srl a
        rr h
        rr l
    endm
        ld de,(estimate+estimate_size)
        ld bc,(estimate+estimate_size+1)
        ld c,b
        srl c
        rr d
        rr e
    rept 2
        call .byte
        push bc
    endm
        call .byte
        ld a,b
        cpl
        ld l,a
        pop af
        cpl
        ld h,a
        pop af
        cpl
        jp estimate_square.finish
; b = the next eight bits of the quotient, inverted.
.byte:  ld b,1
.bit:   add hl,hl
        rla
        sbc hl,de
        sbc a,c
        jr nc,.known
        add hl,de
        adc a,c
.known: rl b
        jp nc,.bit
        ret
