; A number is 8 bytes, passed by address, in one of two forms:
;   small    0, then a signed word. Zero is always small.
;   decimal  a head (sign in bit 7, exponent + 64), then 14 BCD digits, the first not 0.
; A routine returns the address of its result: the accumulator, or an operand that it left alone.

number_bias equ 40h

; The accumulator. Byte 8 holds the guard digits, and a product runs on to byte 14.
variable number_result 15 within_page

; Small operands in decimal form. Their last four bytes are never written, and stay 0.
variable number_left 8
variable number_right 8

variable number_second 3

data number_nought
        db 0,0,0
data number_unity
        db 0
        dw 1
data number_minus_one
        db 0
        dw -1

routine number_overflow noreturn
        ld e,6
        jp basic_error

routine number_zero out(hl) clobbers(af) novideo
        ld hl,0
entry number_from_integer in(hl) out(hl) clobbers(af) novideo
        ld (number_result+1),hl
        ld hl,number_result
        ld (hl),0
        ret

routine number_from_unsigned in(hl) out(hl) novideo
        bit 7,h
        jp z,number_from_integer
        ld de,number_left
        ld c,number_bias
        call decimal_from_size
        jp number_load

; Makes the word de a right operand without disturbing the accumulator.
routine number_operand in(de) out(de) clobbers() novideo
        ld (number_second+1),de
        ld de,number_second
        ret

; Copies the number hl to the variable de. 74 cycles if it is small, else 169.
routine number_store in(hl, de) clobbers(af, bc, de, hl) novideo
        ld a,(hl)
    rept 3
        ldi
    endm
        or a
        ret z
    rept 5
        ldi
    endm
        ret

routine number_store_integer in(hl, de) clobbers(de, hl) novideo
        ex de,hl
        ld (hl),0
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        ret

; Copies the number hl to the accumulator.
routine number_load in(hl) out(hl) clobbers(af, bc, de) novideo
        ld de,number_result
        call number_store
        ld hl,number_result
        ret

; Rounds the number hl into the 4-byte cell de.
routine number_store_single in(hl, de) clobbers(af, bc, de, hl) novideo
        push de
        call number_single
        pop de
        ld bc,4
        ldir
        ret

routine number_load_single in(hl) out(hl) clobbers(af, bc, de) novideo
        ld a,(hl)
        or a
        ret z
        ld de,number_result
        ld bc,4
        ldir
        ld (number_result+4),bc
        ld (number_result+6),bc
        ld hl,number_result
        ret

; Exchanges b bytes.
routine memory_swap in(hl, de, b) clobbers(af, bc, de, hl) novideo
        ld a,(de)
        ld c,(hl)
        ld (hl),a
        ld a,c
        ld (de),a
        inc hl
        inc de
        djnz memory_swap
        ret

; Compares b bytes, first byte first: zf if equal, cf if de's are less.
routine bytes_order
        ld a,(de)
        cp (hl)
        ret nz
        inc hl
        inc de
        djnz bytes_order
        ret

; Replaces the addresses of two small numbers by their values.
routine small_values
        inc hl
        ld a,(hl)
        inc hl
        ld b,(hl)
        ex de,hl
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld h,b
        ld l,a
        ret

; hl = its size. Changes only af besides.
routine word_size
        bit 7,h
        ret z
; hl = -hl, with cf unless it is 0.
word_negate:
        xor a
        sub l
        ld l,a
        ld a,0
        sbc a,h
        ld h,a
        ret

; Points hl and de at the decimal forms of their numbers. That of zero is eight zeros.
routine decimal_operands
        ld a,(de)
        or a
        jr nz,decimal_operand
        push hl
        ex de,hl
        ld de,number_right
        call decimal_from_small
        ex de,hl
        pop hl
; The same for hl alone. Keeps de.
decimal_operand:
        ld a,(hl)
        or a
        ret nz
        push de
        ld de,number_left
        call decimal_from_small
        pop de
        ret

; The eight bytes that the interpreter would hold for the number hl.
routine number_as_decimal in(hl) out(hl) clobbers(af, bc) novideo
        jp decimal_operand

; Points hl and de at the decimal forms of their words.
routine decimal_from_words
        push hl
        ex de,hl
        ld de,number_right
        call decimal_from_word
        ex (sp),hl
        ld de,number_left
        call decimal_from_word
        pop de
        ret

; Writes the first four bytes of the small number hl's decimal form at de; hl = de.
routine decimal_from_small
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
decimal_from_word:
        ld c,number_bias
        bit 7,h
        jr z,decimal_from_size
        ld c,number_bias+80h
        call word_negate
; The same for the unsigned word hl, with the sign and bias in c.
decimal_from_size:
        push de
        ld a,h
        or a
        jr nz,.long
        ; The digits of a byte gather in h, l and b.
        ld b,a
        or l
        ld l,b
        jr z,.zero
        inc c
        cp 10
        jr c,.units
        inc c
        cp 100
        jr c,.tens
        inc c
.hundred:
        inc h
        sub 100
        cp 100
        jr nc,.hundred
        dec l
.ten:   inc l
        sub 10
        jr nc,.ten
        add a,10
        add a,a
        add a,a
        add a,a
        add a,a
        ld b,a
        jr .pack
.tens:  inc h
        sub 10
        cp 10
        jr nc,.tens
        ld l,a
.pack:  ld a,h
.units: add a,a
        add a,a
        add a,a
        add a,a
        or l
.put:   ex de,hl
        ld (hl),c
        inc hl
        ld (hl),a
        inc hl
        ld (hl),b
        inc hl
        ld (hl),0
        pop hl
        ret
.zero:  ld c,a
        jr .put
.long:  push bc
        call unsigned_text
        pop de
        ld a,e
        add a,b
        pop de
        push de
        ld (de),a
        ; What follows the digits has low nibbles of 0.
        ld b,3
.pair:  ld a,(hl)
        inc hl
        add a,a
        add a,a
        add a,a
        add a,a
        ld c,a
        ld a,(hl)
        inc hl
        and 0Fh
        or c
        inc de
        ld (de),a
        djnz .pair
        pop hl
        ret

; An array may have a mirror of words, which holds the values of its small elements.
; Brings the element hl up to date with its word de.
routine number_load_mirrored in(hl, de) out(hl) clobbers(af) novideo
        ld a,(hl)
        or a
        ret nz
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        dec hl
        dec hl
        ret

; Stores the number hl in the element de, of bc bytes. Gives its word, or cf if it has none.
routine number_store_mirrored in(hl, de, bc) out(hl, cf) novideo
        push de
        push bc
        ldir
        pop bc
        or a
        sbc hl,bc
        call number_as_small
        pop de
        ret c
        xor a
        ld (de),a
        ret
