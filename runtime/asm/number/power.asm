; The ^ operator.

variable power_base 8
variable power_exponent 8

routine number_power in(hl, de) out(hl) novideo
        push de
        ld de,power_base
        call number_store
        pop hl
        ld de,power_exponent
        call number_store
        ld hl,power_exponent
        call number_as_small
        jp nc,power_by_squares
        ld hl,power_base
        call number_sign
        jp m,illegal_function_call
        ld de,power_exponent
        jr nz,.positive
        ld a,(de)
        rla
        jp c,division_by_zero
        jp number_zero
        ; The logarithm is multiplied by the exponent while it is still wide.
.positive:
        ld de,number_unity
        call number_compare
        or a
        ld hl,power_base
        jp z,number_load
        call decimal_operand
        call decimal_logarithm
        call wide_logarithm_size
        ld hl,power_exponent
        xor (hl)
        push af
        ld hl,wide_value
        call wide_clear
        ld hl,power_exponent+7
        ld c,7
.pair:  call .digit
        call .digit
        dec hl
        dec c
        jr nz,.pair
        pop af
        jp wide_exponential
.digit: xor a
        rrd
        push hl
        ld hl,wide_logarithm+wide_size-1
        ld b,a
        inc b
        jr .counted
.add:   call wide_add
.counted:
        djnz .add
        ld hl,wide_value
        call wide_right
        pop hl
        ret

; The number hl to the power of the word de, without the logarithms that other exponents link in.
routine number_power_integer in(hl, de) out(hl) novideo
        push de
        ld de,power_base
        call number_store
        pop hl
        jp power_by_squares

; power_base to the power of the word hl, rounding each product as the interpreter does.
routine power_by_squares
        bit 7,h
        jr z,.size
        ex de,hl
        ld hl,power_base
        call number_sign
        jp z,division_by_zero
        ex de,hl
        call word_negate
        call .size
        call number_sign
        jp z,number_overflow
        ex de,hl
        ld hl,number_unity
        jp number_divide
.size:  push hl
        ld hl,number_unity
        jr .keep
.bit:   push hl
        ld hl,power_base
        ld d,h
        ld e,l
        call number_multiply
        ld de,power_base
        call number_store
        jr .test
.keep:  ld de,power_exponent
        call number_store
.test:  pop hl
        srl h
        rr l
        push hl
        ld hl,power_exponent
        jr nc,.skipped
        ld de,power_base
        call number_multiply
        ld de,power_exponent
        call number_store
.skipped:
        pop hl
        ld a,h
        or l
        jr nz,.bit
        ld hl,power_exponent
        jp number_load
