; Strings of BCD bytes, most significant first, each within a page. The loops are unrolled so that
; a caller can enter them for any length.

; de's 8 bytes += hl's and the carry. Both point at their last byte, and end before their first.
routine digits_add
    rept 8
        ld a,(de)
        adc a,(hl)
        daa
        ld (de),a
        dec e
        dec l
    endm
digits_add_end:
        ret

; The same for -=.
routine digits_subtract
    rept 8
        ld a,(de)
        sbc a,(hl)
        daa
        ld (de),a
        dec e
        dec l
    endm
digits_subtract_end:
        ret

digits_sum_step equ 6

; Adds the carry to the bytes that end at de.
routine digits_carry
        ld a,(de)
        adc a,0
        daa
        ld (de),a
        dec e
        jr c,digits_carry
        ret

; Takes the b bytes that end at hl from 0.
routine digits_negate
        or a
.byte:  ld a,0
        sbc a,(hl)
        daa
        ld (hl),a
        dec l
        djnz .byte
        ret

; Moves the 8 bytes that end at hl up one digit. a's low digit comes in and the top one goes out.
routine digits_left
    rept 8
        rld
        dec l
    endm
        ret

; Moves the 8 bytes that start at hl down one digit, likewise.
routine digits_right
    rept 8
        rrd
        inc l
    endm
        ret

digits_shift_step equ 3

; `call digits_enter` calls ix.
routine digits_enter
        jp (ix)

; ix = the way into the loop that ends at hl, for c + 1 bytes. Keeps c and de.
routine digits_entry
        ld a,c
        add a,a
        add a,c
        add a,a
        cpl
        sub digits_sum_step-1
        add a,l
        ld l,a
        jr c,.found
        dec h
.found: push hl
        pop ix
        ret

; c = the bytes of the decimal hl's mantissa before its trailing zeros. Keeps hl and de.
routine decimal_length
        push hl
        ld bc,7
        add hl,bc
        inc c
        xor a
.byte:  cpd
        jr z,.byte
        pop hl
        ret

; Row n is n times a mantissa: a whole byte, then up to 7 of fraction. Row 0 is never written.
; Division keeps its remainder after them.
variable digit_multiples 80+13 within_page

; Makes the 7 bytes after hl row 1. Keeps c.
routine multiples_begin
        ld a,c
        inc hl
        ld de,digit_multiples+9
    rept 7
        ldi
    endm
        ld c,a
        ret

; Fills rows 2 to 9 as far as their byte c, a column at a time. Keeps c and de.
routine multiples_fill
        ld ix,digit_multiples+8
        ld b,0
        add ix,bc
        ld b,c
        ; Each row's carry waits in l for the next column.
        ld l,0
.column:
        ld a,(ix+0)
        ld h,a
    rept 8,row
        rr l
        adc a,h
        daa
        ld (ix+8+8*row),a
    endm
        rr l
        dec ix
        djnz .column
        ; Row 1 has no whole part, so the others have only their carries.
        xor a
    rept 8,row
        rr l
        adc a,b
        ld (digit_multiples+16+8*row),a
    endm
        ret

; Brings the accumulator's first digit up to its place, and rounds. The digits must not all be 0.
routine decimal_normalise
        ld a,(number_result+1)
        cp 10h
        jr nc,decimal_round
        ld hl,number_result+8
        xor a
        call digits_left
        dec (hl)
        ld a,(hl)
        add a,a
        jr nz,decimal_normalise
        jp number_zero
; Rounds the accumulator by its guard digits, half up; hl = the accumulator.
decimal_round:
        ld hl,number_result
        ld a,(number_result+8)
        cp 50h
        ret c
        ld l,low (number_result+7)
        ld b,7
.up:    ld a,(hl)
        add a,1
        daa
        ld (hl),a
        jr nc,.done
        dec l
        djnz .up
        inc (hl)
        ld a,(hl)
        add a,a
        jp z,number_overflow
        inc l
        ld (hl),10h
        dec l
        ret
.done:  ld l,low number_result
        ret

; hl = de times the BCD byte a. Keeps de.
routine bcd_multiply
        ld c,a
        and 0F0h
        rrca
        rrca
        ld b,a
        rrca
        add a,b
        ld b,a
        ld a,c
        sub b
        jp multiply_16_8
