; Quotients.

; A whole byte and 7 of fraction, like a row of multiples.
variable decimal_remainder 8 within_page

routine division_by_zero noreturn
        ld e,11
        jp basic_error

; hl / de, small if both are and it is whole. Two full decimals take about 17,000 cycles.
routine number_divide in(hl, de) out(hl) novideo
        ld a,(de)
        or (hl)
        jr nz,.decimal
        call small_values
entry integer_divide in(hl, de) out(hl) novideo
        push hl
        push de
        call divide_signed_16
        ld a,d
        or e
        pop de
        pop bc
        jr nz,.fraction
        ; Division by zero and -32768/-1 give quotients that these tests turn away.
        ld a,d
        or e
        jr z,.fraction
        ld a,h
        xor 80h
        or l
        jp nz,number_from_integer
.fraction:
        ld h,b
        ld l,c
        call decimal_from_words
.decimal:
        call decimal_operands
        ld a,(de)
        and 7Fh
        jp z,division_by_zero
        ld c,a
        ld a,(hl)
        and 7Fh
        jp z,number_zero
        add a,number_bias+1
        sub c
        call decimal_head
        push af
        push de
        ld de,decimal_remainder
        call number_store
        xor a
        ld (decimal_remainder),a
        pop hl
        call decimal_length
        call multiples_begin
        call multiples_fill
        ld hl,digits_subtract_end
        call digits_entry
        ld hl,0
    rept 4,pair
        ld (number_result+1+2*pair),hl
    endm
        ld hl,digit_multiples+9
        ld de,decimal_remainder+1
        ld b,7
        call bytes_order
        pop de
        jr nc,.first_digit
        dec d
        ld a,d
        add a,a
        jp z,number_zero
        ld hl,decimal_remainder+7
        xor a
        call digits_left
.first_digit:
        ld hl,number_result
        ld (hl),d
        ld b,7
        ld iy,digits_left
        ld de,digits_shift_step
        ; With each pair of digits, one more of the remainder's last bytes stops moving up. That
        ; costs the quotient up to four in its last place, just as in the interpreter.
.pair:  inc l
        ld a,(decimal_remainder+1)
        or a
        call z,.stop_if_exact
        call .digit
        call .digit
        add iy,de
        djnz .pair
        inc l
        call .digit
        xor a
        rld
        jp decimal_round

.stop_if_exact:
        exx
        ld hl,decimal_remainder
        ld bc,8
.byte:  cpi
        jr nz,.inexact
        jp pe,.byte
        pop af
        ld hl,number_result
        ret
.inexact:
        exx
        ret

; Shifts the next digit into (hl). The divisor is c bytes long, and byte b is the last to move.
.digit: push bc
        exx
        ld de,(decimal_remainder)
        ld hl,digit_multiples+5*8+1
        ld a,d
        cp (hl)
        dec hl
        ld a,e
        sbc a,(hl)
        ld bc,-7
        jr c,.lower
        ld l,low (digit_multiples+9*8+1)
        jr .try
.lower: add hl,bc
.try:   ld a,d
        cp (hl)
        dec hl
        ld a,e
        sbc a,(hl)
        jr c,.lower
        ; The row's first two bytes fit. Should the rest not, the digit is one too large.
        pop bc
        ld a,l
        sub low digit_multiples
        jr z,.shift
        push af
        ld a,l
        add a,c
        ld l,a
        ld de,decimal_remainder
        ld a,e
        add a,c
        ld e,a
        call digits_enter
        pop de
        ld a,d
        call c,.give_back
        rrca
        rrca
        rrca
.shift: exx
        rld
        exx
        ld hl,decimal_remainder
        ld a,l
        add a,b
        ld l,a
        xor a
        call .enter_shift
        exx
        ret
.enter_shift:
        jp (iy)
.give_back:
        sub 8
        ld c,a
        ld hl,digit_multiples+15
        ld de,decimal_remainder+7
        call digits_add
        ld a,c
        ret

; INT(hl / de). It needs no decimal division if de is small and positive and hl is in range.
routine number_int_divide in(hl, de) out(hl) novideo
        push hl
        push de
        ld a,(de)
        or a
        jr nz,.general
        ld a,(hl)
        or a
        jr z,.small
        jp m,.general
        ; The quotient could round up to a whole number only if this byte of the fraction were 99.
        ld bc,4
        ex de,hl
        ld h,d
        ld l,e
        add hl,bc
        ld a,(hl)
        cp 99h
        jr z,.general
        call decimal_word
        jr c,.general
        ex de,hl
        pop hl
        push hl
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ex de,hl
        jr .words
.small: call small_values
.words: dec de
        bit 7,d
        jr nz,.general
        inc de
        bit 7,d
        jr nz,.general
        pop af
        pop af
        call divide_signed_16
        bit 7,d
        jp z,number_from_integer
        dec hl
        jp number_from_integer
.general:
        pop de
        pop hl
        call number_divide
        jp number_int
