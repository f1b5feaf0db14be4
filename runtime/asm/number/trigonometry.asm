; SIN, COS, TAN and ATN. A table gives a polynomial of degree 5 for each hundredth of an argument
; from 0 to 0.5. Its values are fixed-point: one whole digit and 15 of fraction.

; The argument's 16 digits of fraction: the row of the table, then the place within the row.
variable curve_argument 8 within_page
variable curve_value 8 within_page
variable curve_product 8 within_page

; The last angle and its turns, since SIN and COS mostly come in pairs. Zeros are a true pair.
variable angle_radians 8
variable angle_turns 8

routine number_cos in(hl) out(hl) novideo
        call angle_fraction
        ld a,25h
        ld c,0
        jp turn_sine

routine number_sin in(hl) out(hl) novideo
        call decimal_operand
        ld a,(hl)
        and 7Fh
        cp number_bias-1
        ld de,.terms
        jp c,number_odd_series
        call angle_fraction
        xor a
        jp turn_sine
.terms: db 3Eh,83h,33h,33h,0,0,0,0
        db 0C0h,16h,66h,66h,66h,66h,66h,67h

variable tangent_sine 8

routine number_tan in(hl) out(hl) novideo
        call number_store_argument
        call number_sin
        ld de,tangent_sine
        call number_store
        ld hl,series_argument
        call number_cos
        call number_sign
        jp z,number_overflow
        ex de,hl
        ld hl,tangent_sine
        jp number_divide

; Sets curve_argument to the fraction of a turn in the size of the angle hl; c = its head. The turns
; are rounded to 14 digits as the interpreter's are, so that multiples of pi come out as they do there.
routine angle_fraction
        call decimal_operand
        push hl
        ld de,angle_radians
        ld b,8
        call bytes_order
        pop hl
        jr z,.known
        push hl
        ld de,angle_radians
        ld bc,8
        ldir
        pop hl
        ld de,.turns_in_a_radian
        call number_multiply
        call decimal_operand
        ld de,angle_turns
        ld bc,8
        ldir
.known: ld hl,angle_turns
        jp curve_fraction
.turns_in_a_radian:
        db 40h,15h,91h,54h,94h,30h,91h,90h

; Sets curve_argument to the fraction of the decimal hl's size; c = its head.
routine curve_fraction
        ld a,(hl)
        inc hl
        ld de,curve_argument
    rept 7
        ldi
    endm
        ld c,a
        ex de,hl
        ld (hl),0
        and 7Fh
        ret z
        sub number_bias
        ret z
        ld b,a
        jr c,.smaller
.larger:
        ld l,low (curve_argument+7)
        xor a
        call digits_left
        djnz .larger
        ret
.smaller:
        ld l,low curve_argument
        xor a
        call digits_right
        inc b
        jr nz,.smaller
        ret

; The sine of curve_argument + a hundredths of a turn, negated if bit 7 of c is set.
routine turn_sine
        ld hl,curve_argument
        add a,(hl)
        daa
        ld (hl),a
        ld l,low (curve_argument+7)
        ld d,h
        ld e,l
        or a
        call digits_add
        rra
        xor c
        push af
        ; In half turns, the second half of the curve mirrors the first.
        ld a,(curve_argument)
        cp 50h
        ld l,low (curve_argument+7)
        ld b,8
        call nc,digits_negate
        ld hl,sine_curve
        call curve_evaluate
        pop af
        jp curve_to_number

; ATN(hl / de), with one division however steep the slope is.
routine number_atn_ratio in(hl, de) out(hl) novideo
        call decimal_operands
        ld a,(de)
        add a,a
        jp z,division_by_zero
        ld c,a
        ld a,(hl)
        add a,a
        cp c
        jr nz,.ordered
        push hl
        push de
        inc hl
        inc de
        ex de,hl
        ld b,7
        call bytes_order
        pop de
        pop hl
.ordered:
        jr nc,.steep
        call number_divide
entry number_atn in(hl) out(hl) novideo
        call decimal_operand
        ld a,(hl)
        and 7Fh
        cp number_bias-1
        ld de,.terms
        jp c,number_odd_series
        cp number_bias+1
        ld de,.one
        jr nc,.steep
        ld a,(hl)
        push af
        call .gentle
        pop af
        jp curve_to_number

        ; A right angle less the angle of de / hl.
.steep: ld a,(de)
        xor (hl)
        push af
        ex de,hl
        call number_divide
        call decimal_operand
        call .gentle
        ld hl,curve_value+7
        ld de,.right_angle+7
        ld b,8
        or a
.byte:  ld a,(de)
        sbc a,(hl)
        daa
        ld (hl),a
        dec de
        dec l
        djnz .byte
        pop af
        jp curve_to_number

; curve_value = the angle of the slope hl, whose size is at most 1. The table wants half of that.
.gentle:
        call curve_fraction
        ld a,c
        and 7Fh
        cp number_bias+1
        ccf
        ld hl,curve_argument
        ld b,8
.halve: ld a,(hl)
        rra
        rr c
        or a
        jp p,.low_digit
        sub 30h
.low_digit:
        bit 3,a
        jr z,.halved
        sub 3
.halved:
        ld (hl),a
        inc l
        rl c
        djnz .halve
        ld hl,arctangent_curve
        jp curve_evaluate
.one:   db 41h,10h,0,0,0,0,0,0
.terms: db 40h,20h,0,0,0,0,0,0
        db 0C0h,33h,33h,33h,33h,33h,33h,33h
.right_angle:
        db 15h,70h,79h,63h,26h,79h,48h,97h

; The number worth curve_value, negative if bit 7 of a is set.
routine curve_to_number
        and 80h
        or number_bias+1
        ld de,number_result
        ld (de),a
        inc e
        ld hl,curve_value
        xor a
    rept 8
        or (hl)
        ldi
    endm
        or a
        jp z,number_zero
        jp decimal_normalise

; curve_value = the value at curve_argument of the table hl. About 20,000 cycles.
;
; A row is a byte of flags, then the sizes of the coefficients from the highest power down, of 3 to
; 8 bytes. From bit 0, a flag is set where a coefficient's sign differs from the one before.
curve_row_size equ 34
routine curve_evaluate
        ld a,(curve_argument)
        ld de,curve_row_size
        push hl
        call bcd_multiply
        pop de
        add hl,de
        push hl
        ld hl,curve_argument
        call multiples_begin
        ld hl,digit_multiples+15
        ld bc,7
        xor a
.place: cpd
        jr nz,.within
        jp pe,.place
        pop hl
        ld c,curve_row_size-8
        add hl,bc
        ld de,curve_value
        ld c,8
        ldir
        ret
.within:
        ld c,7
        call multiples_fill
        pop hl
        ld a,(hl)
        ld iyl,a
        inc hl
        ld de,curve_value+5
        ldi
        ldi
        ldi
        ; Horner's rule, on a value that is a byte longer at each step.
    rept 5,step
        push hl
        ld b,step+3
        call .high_digits
        ld hl,curve_product+4-step
        xor a
        call digits_right+(4-step)*digits_shift_step
        ld b,step+3
        call .low_digits
        pop hl
        ld e,low (curve_value+4-step)
        ld c,step+4
        ld ix,(4-step)*digits_sum_step
        call .combine
    endm
        ret

; curve_value = the c bytes at hl, plus or minus curve_product. ix skips that much of the loop.
.combine:
        ld d,high curve_value
        ld a,c
        ldir
        push hl
        ld b,a
        ld a,iyl
        rra
        ld iyl,a
        ld de,digits_add
        jr nc,.chosen
        ld de,digits_subtract
.chosen:
        add ix,de
        ld de,curve_value+7
        ld hl,curve_product+7
        call digits_enter
        jr nc,.combined
        ld hl,curve_value+7
        call digits_negate
        ld a,iyl
        xor 1
        ld iyl,a
.combined:
        pop hl
        ret

; curve_product = the place times the high digits of curve_value's last b bytes, less what falls
; below its last byte. Starting from 35 makes up for what that would have carried.
.high_digits:
        ld hl,0
        ld (curve_product),hl
        ld (curve_product+2),hl
        ld (curve_product+4),hl
        ld h,35h
        ld (curve_product+6),hl
        ld d,high curve_product
        ld h,high digit_multiples
    rept 7,place
        ld a,(curve_value+7-place)
        and 0F0h
        jr z,.high_done
        rrca
        add a,low (digit_multiples+place+1)
        ld l,a
        ld e,low (curve_product+7)
        call digits_add_end-(place+2)*digits_sum_step
.high_done:
        dec b
        ret z
    endm

; Adds the same for the low digits.
.low_digits:
        ld h,high digit_multiples
    rept 7,place
        ld a,(curve_value+7-place)
        and 0Fh
        add a,a
        add a,a
        add a,a
        add a,low (digit_multiples+place)
        ld l,a
        ld e,low (curve_product+7)
        call digits_add_end-(place+1)*digits_sum_step
        call c,digits_carry
        dec b
        ret z
    endm
