; Products.

variable decimal_multiplier 7 within_page

; hl * de. Two full decimals take about 11,000 cycles, and shorter ones less.
routine number_multiply in(hl, de) out(hl) novideo
        ld a,(de)
        or (hl)
        jr nz,.decimal
        call small_values
entry integer_multiply in(hl, de) out(hl) novideo
        push hl
        push de
        call word_size
        ld b,h
        ld c,l
        ex de,hl
        call word_size
        ex de,hl
        call multiply_carries
        pop de
        pop bc
        jr c,.wide
        bit 7,h
        jr nz,.wide
        ld a,b
        xor d
        call m,word_negate
        jp number_from_integer
.wide:  ld h,b
        ld l,c
        call decimal_from_words
.decimal:
        call decimal_operands
        ld a,(de)
        and 7Fh
        jp z,number_zero
        ld c,a
        ld a,(hl)
        and 7Fh
        jp z,number_zero
        add a,c
        sub number_bias
        call decimal_head
        push af
        ; The longer operand's multiples are added, once for each digit of the shorter.
        call decimal_length
        ld a,c
        ex af,af'
        ex de,hl
        call decimal_length
        ex af,af'
        cp c
        jr c,.ordered
        ex de,hl
        ld b,c
        ld c,a
        ld a,b
.ordered:
        push af
        push de
        call multiples_begin
        pop hl
        pop af
        push bc
        inc hl
        ld de,decimal_multiplier
        ld c,a
        ld b,0
        ldir
        ld h,b
        ld l,b
    rept 7,pair
        ld (number_result+1+2*pair),hl
    endm
        pop bc
        dec a
        jr nz,.fill
        ld hl,decimal_multiplier
        rrd
        ld e,(hl)
        rld
        ld a,(hl)
        and 0Fh
        add a,e
        cp 10
        jr c,.two_digits
        xor a
.fill:  push af
        call multiples_fill
        ld hl,digits_add_end
        call digits_entry
        pop af
        ld b,a
        ld a,low digit_multiples
        add a,c
        exx
        ld c,a
        exx
        ld a,low (number_result+1)
        add a,b
        add a,c
        ld c,a
        inc b
        ; The high digits of all bytes go first, and their sum is multiplied by ten. Each row's
        ; first byte falls on a zero, so nothing is carried out of it.
        push bc
        call .begin
.high:  exx
        dec l
        ld a,(hl)
        and 0F0h
        jr z,.no_high
        rrca
        add a,c
        exx
        ld l,a
        ld e,c
        call digits_enter
.high_done:
        dec c
        djnz .high
        ld hl,number_result+14
        xor a
        call digits_left
        call digits_left+2*digits_shift_step
        pop bc
        call .begin
.low:   exx
        dec l
        ld a,(hl)
        and 0Fh
        jr z,.no_low
        add a,a
        add a,a
        add a,a
        add a,c
        exx
        ld l,a
        ld e,c
        call digits_enter
        call c,digits_carry
.low_done:
        dec c
        djnz .low
.finish:
        pop af
        ld (number_result),a
        jp decimal_normalise

.no_high:
        exx
        jr .high_done
.no_low:
        exx
        jr .low_done

; Prepares to add a row for each of b bytes. The last byte's row goes at c, and row 0 ends at c'.
.begin: ld a,b
        exx
        ld hl,decimal_multiplier
        add a,l
        ld l,a
        exx
        ld d,high number_result
        ld h,high digit_multiples
        ret

; For one byte of small digits, adding again and again is quicker than filling the rows.
.two_digits:
        ld hl,digits_add_end
        call digits_entry
        call .times
        ld hl,number_result+8
        xor a
        call digits_left
        call .times
        jr .finish
.times: ld hl,decimal_multiplier
        xor a
        rld
        ret z
        ld b,a
        ld d,high number_result
        ld h,high digit_multiples
.again: ld a,low (number_result+1)
        add a,c
        ld e,a
        ld a,low (digit_multiples+8)
        add a,c
        ld l,a
        call digits_enter
        djnz .again
        ret

; a = the head of a product or quotient of hl and de, given its biased exponent just worked out by
; a subtraction. Out of range, it returns zero from its caller, or fails.
routine decimal_head
        jr c,.zero
        jr z,.zero
        jp m,number_overflow
        ld c,a
        ld a,(de)
        xor (hl)
        and 80h
        or c
        ret
.zero:  pop af
        jp number_zero
