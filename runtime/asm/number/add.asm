; Sums, differences and comparisons.

; The smaller operand's digits, between seven zeros and a byte for what a shift pushes out.
variable decimal_aligned 15 within_page

; hl + de. About 220 cycles if both are small, and 1,100 for decimals.
routine number_add in(hl, de) out(hl) novideo
        ld a,(de)
        or (hl)
        jr nz,.decimal
        call small_values
entry integer_add in(hl, de) out(hl) novideo
        or a
        adc hl,de
        jp po,number_from_integer
        or a
        sbc hl,de
        call decimal_from_words
        jr .converted
.decimal:
        call decimal_operands
.converted:
        ld a,(de)
        jp decimal_sum

routine number_negate in(hl) out(hl) novideo
        ex de,hl
        ld hl,number_nought
entry number_subtract in(hl, de) out(hl) novideo
        ld a,(de)
        or (hl)
        jr nz,.decimal
        call small_values
entry integer_subtract in(hl, de) out(hl) novideo
        or a
        sbc hl,de
        jp po,number_from_integer
        add hl,de
        call decimal_from_words
        jr .converted
.decimal:
        call decimal_operands
.converted:
        ld a,(de)
        xor 80h
        jp decimal_sum

; Adds the decimals hl and de, taking a for de's head. At most one is zero.
routine decimal_sum
        ld b,a
        ld c,(hl)
        push bc
        res 7,b
        ld a,c
        and 7Fh
        sub b
        jr nz,.unequal
        push hl
        push de
        inc hl
        inc de
        ld b,7
        call bytes_order
        pop de
        pop hl
        pop bc
        ld a,0
        jr c,.ordered
        jr nz,.swap
        ld a,b
        xor c
        jp nz,number_zero
        jr .ordered
.unequal:
        pop bc
        jr nc,.ordered
        neg
.swap:  ex de,hl
        push af
        ld a,b
        ld b,c
        ld c,a
        pop af
        ; hl is the larger, with its head in c, and a is the difference of the exponents.
.ordered:
        push bc
        push hl
        ex de,hl
        inc hl
        ld de,decimal_aligned+7
    rept 7
        ldi
    endm
        pop hl
        ex af,af'
        call number_load
        ex af,af'
        pop bc
        ld (hl),c
        cp 16
        ret nc
        ld hl,decimal_aligned+14
        ld (hl),0
        srl a
        ld e,a
        jr nc,.whole_bytes
        ld l,low (decimal_aligned+7)
        xor a
        call digits_right
.whole_bytes:
        ld a,low (decimal_aligned+14)
        sub e
        ld l,a
        ld de,number_result+8
        ld a,b
        xor c
        ld a,(hl)
        dec hl
        jp m,.subtract
        ld (de),a
        dec e
        call digits_add+digits_sum_step
        jp nc,decimal_round
        ex de,hl
        inc (hl)
        ld a,(hl)
        add a,a
        jp z,number_overflow
        inc l
        ld a,1
        call digits_right
        jp decimal_round
        ; The interpreter takes 51 away for guard digits of exactly 50.
.subtract:
        cp 50h
        jr nz,.guard
        inc a
.guard: neg
        daa
        ld (de),a
        dec e
        call digits_subtract+digits_sum_step
        jp decimal_normalise

; Adds the number de to the variable hl.
routine number_increase in(hl, de) novideo
        push hl
        ld a,(de)
        or (hl)
        jr nz,.general
        push de
        call small_values
        adc hl,de
        pop de
        jp pe,.overflowed
        ex de,hl
        pop hl
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        ret
.overflowed:
        pop hl
        push hl
.general:
        call number_add
        pop de
        jp number_store

; NEXT for the variable hl, with the step at de and the limit after it; a = 1 to go round again.
routine number_next in(hl, de) out(a) novideo
        push de
        push hl
        call number_increase
        pop de
        pop hl
        call number_sign
        push af
        ld bc,8
        add hl,bc
        ex de,hl
        call number_compare
        pop bc
        sub b
        ret z
        ld a,1
        ret

; a = -1, 0 or 1 as hl is less than, equal to or greater than de.
routine number_compare in(hl, de) out(a) novideo
        ld a,(de)
        or (hl)
        jr nz,.decimal
        call small_values
        sbc hl,de
        ld a,h
        ret z
        jp po,.by_sign
        cpl
        jr .by_sign
.decimal:
        call decimal_operands
        ld a,(de)
        xor (hl)
        ld a,(hl)
        jp m,.by_sign
        rla
        jr c,.sizes
        ex de,hl
.sizes: ld b,8
        call bytes_order
        ld a,0
        ret z
        rra
.by_sign:
        rla
        sbc a,a
        or 1
        ret

; a = -1, 0 or 1, and the flags to match.
routine number_sign in(hl) out(a) clobbers(f) novideo
        ld a,(hl)
        or a
        jr nz,.by_sign
        inc hl
        or (hl)
        inc hl
        or (hl)
        ld a,(hl)
        dec hl
        dec hl
        ret z
.by_sign:
        rla
        sbc a,a
        or 1
        ret

routine number_abs in(hl) out(hl) novideo
        call number_sign
        ret p
        jp number_negate
