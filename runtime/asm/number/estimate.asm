; Estimates: short binary numbers that carry a bound on their error. Where only the whole part or
; the sign of a fraction matters, an estimate nearly always settles it.
;
; An estimate stands for a decimal within `error` of `size`, both in units of 2 ^ (exponent - 24).
; The bound covers the decimal's own rounding. The top bit of the size is set, unless that would
; take the error to 4000h. If the decimal routine might have failed, the estimate is lost.
;
; Routines work on the accumulator, and take a left operand by address. In registers, a:hl is the
; size, de the error, c the exponent and bit 7 of b the sign.

estimate_lost equ 0
estimate_exponent equ 1
estimate_sign equ 2
estimate_error equ 3
estimate_size equ 5
estimate_most_exponent equ 48

variable estimate 8

; Copies the accumulator to de. zf unless it is lost.
routine estimate_keep in(de) out(zf) clobbers(af, bc, de, hl) novideo
        ld hl,estimate
        ld a,(hl)
        or a
        jp .copy
entry estimate_load in(hl) clobbers(f, bc, de, hl) novideo
        ld de,estimate
.copy:
    rept 8
        ldi
    endm
        ret

routine estimate_word in(hl) novideo
        xor a
        ld (estimate+estimate_lost),a
        ld d,a
        ld e,a
        ld b,h
        ld c,16
        call word_size
        ld a,h
        ld h,l
        ld l,e
        or a
        jr nz,.placed
        ld c,8
        or h
        ld h,e
        jp z,estimate_nought
.placed:
        jp m,estimate_store
.up:    dec c
        add hl,hl
        adc a,a
        jp p,.up
        jp estimate_store

; Recent decimals, each as its first five bytes and then its estimate.
variable estimate_memory 8*16 within_page

routine estimate_number in(hl) novideo
        ld a,(hl)
        or a
        jr nz,.decimal
        call number_to_integer
        jp estimate_word
.decimal:
        push hl
        rlca
    rept 2
        inc hl
        add a,(hl)
    endm
        and 7
    rept 4
        add a,a
    endm
        add a,low estimate_memory
        ld e,a
        ld d,high estimate_memory
        pop hl
        push hl
        push de
        ld b,5
        call bytes_order
        ex de,hl
        pop de
        jr nz,.new
        pop de
        jp estimate_load
.new:   pop hl
        push hl
        ld bc,5
        ldir
        pop hl
        push de
        call estimate_decimal
        pop de
        jp estimate_keep

; Seven of the decimal hl's digits make an integer, which a power of ten scales.
routine estimate_decimal
        ld a,(hl)
        and 7Fh
        sub number_bias+least_estimated_digits
        cp estimated_powers
        jp nc,estimate_lose
        add a,a
        add a,a
        add a,a
        ex de,hl
        ld hl,estimate_powers
        ld c,a
        ld b,0
        add hl,bc
        push hl
        push de
        pop ix
        xor a
        ld (estimate+estimate_lost),a
        ld e,(ix+1)
        ld h,a
        ld l,a
        call .add_pair
        ld b,(ix+2)
        call .next_pair
        ld b,(ix+3)
        call .next_pair
        call .times_ten
        ld c,a
        ld a,(ix+4)
        rrca
        rrca
        rrca
        rrca
        and 0Fh
        ld e,a
        ld d,0
        ld a,c
        add hl,de
        adc a,d
        ld e,1
        ld b,(ix+0)
        ld c,24
        call estimate_settle
        pop hl
        jp estimate_multiply

.next_pair:
        call .times_ten
        call .times_ten
        ld e,b
; A BCD byte is worth six less than it reads for each of its tens.
.add_pair:
        ld c,a
        ld a,e
        and 0F0h
        rrca
        rrca
        ld d,a
        rrca
        add a,d
        sub e
        neg
        ld e,a
        ld d,0
        ld a,c
        add hl,de
        adc a,d
        ret
.times_ten:
        ld c,a
        ld d,h
        ld e,l
    rept 2
        add hl,hl
        rla
    endm
        add hl,de
        adc a,c
        add hl,hl
        rla
        ret

routine estimate_fetch
        ld bc,(estimate+estimate_exponent)
        ld de,(estimate+estimate_error)
        ld hl,(estimate+estimate_size)
        ld a,(estimate+estimate_size+2)
        ret

; Makes the registers the accumulator. The error is not 0.
routine estimate_settle
.wide:  bit 7,d
        jr nz,.down
        bit 6,d
        jr z,.fits
.down:  or a
; The same with cf as a further bit of the size.
.halve: rra
        rr h
        rr l
        srl d
        rr e
        inc de
        inc c
        jr .wide
.fits:  or a
        jp m,.placed
.up:    bit 5,d
        jr nz,.placed
        sla e
        rl d
        dec c
        add hl,hl
        adc a,a
        jp p,.up
.placed:
        ex af,af'
        ld a,c
        add a,estimate_most_exponent
        cp 2*estimate_most_exponent+1
        jr nc,.extreme
        ex af,af'
estimate_store:
        ld (estimate+estimate_exponent),bc
        ld (estimate+estimate_error),de
        ld (estimate+estimate_size),hl
        ld (estimate+estimate_size+2),a
        ret
.extreme:
        bit 7,c
        jr z,estimate_lose
estimate_nought:
        xor a
        ld h,a
        ld l,a
        ld de,1
        ld c,-24
        jr estimate_store
estimate_lose:
        ld a,1
        ld (estimate+estimate_lost),a
        ret

; Moves a:hl and de down by b bits.
routine estimate_shift
        ld c,a
; The same with c for a.
.from_c:
        ld a,b
.byte:  sub 8
        jr c,.bits
        ld l,h
        ld h,c
        ld c,0
        ld e,d
        ld d,c
        jr .byte
.bits:  and 7
        ld b,a
        ld a,c
        ret z
.bit:   srl a
        rr h
        rr l
        srl d
        rr e
        djnz .bit
        ret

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
