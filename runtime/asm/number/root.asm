; SQR, digit by digit. The remainder is hl':hl and the trial divisor, twice the root plus 1, de':de.

variable root_digits 9 within_page

; Correctly rounded but for a hair, and small if it is whole. About 15,000 cycles.
routine number_sqr in(hl) out(hl) novideo
        call number_sign
        ret z
        jp m,illegal_function_call
        call decimal_operand
        ld de,root_digits
        call number_store
        xor a
        ld (de),a
        ld hl,root_digits
        ld a,(hl)
        add a,number_bias+1
        rra
        ld (number_result),a
        inc l
        ld a,0
        call nc,digits_right
        ld ix,root_digits+1
        ld iy,number_result+1
        ld hl,0
        ld d,h
        ld e,l
        exx
        ld hl,0
        ld de,1
        call .exact_pair
        call .exact_pair
        call .exact_pair
        call .exact_pair
        ; By now the divisor hardly changes, so plain division gives the other digits.
        call .divided_pair
        call .divided_pair
        call .divided_pair
        call .divided_digit
        call .high
        call decimal_round
        jp number_shrink

.exact_pair:
        call .exact_digit
        call .high
        call .exact_digit
        jr .low
.divided_pair:
        call .divided_digit
        call .high
        call .divided_digit
.low:   or (iy+0)
        ld (iy+0),a
        inc iy
        ret
.high:  add a,a
        add a,a
        add a,a
        add a,a
        ld (iy+0),a
        ret

.exact_digit:
        ld a,(ix+0)
        rrca
        rrca
        rrca
        rrca
        call .bring_down
        ld a,(ix+0)
        inc ix
        call .bring_down
        call .exchange
        dec l
        call .times_ten
        inc l
        call .exchange
        xor a
.odd:   sbc hl,de
        exx
        sbc hl,de
        exx
        jr c,.restore
        inc a
        inc e
        call z,.carry
        inc e
        jp .odd
.carry: inc d
        ret nz
        exx
        inc de
        exx
        ret

.divided_digit:
        call .times_ten
        ld a,-1
        or a
.less:  inc a
        sbc hl,de
        exx
        sbc hl,de
        exx
        jp nc,.less
.restore:
        add hl,de
        exx
        adc hl,de
        exx
        ret

.exchange:
        ex de,hl
        exx
        ex de,hl
        exx
        ret

; The remainder times ten, plus a's low digit.
.bring_down:
        call .times_ten
        and 0Fh
        ld c,a
        ld b,0
        add hl,bc
        ret nc
        exx
        inc hl
        exx
        ret

.times_ten:
        add hl,hl
        ld b,h
        ld c,l
        exx
        adc hl,hl
        ld b,h
        ld c,l
        exx
    rept 2
        add hl,hl
        exx
        adc hl,hl
        exx
    endm
        add hl,bc
        exx
        adc hl,bc
        exx
        ret
