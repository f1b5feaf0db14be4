; READ. The compiler's data.rs packs the items. Each starts with one of these bytes, or is a number
; below the first.

datum_numeral equ 80h                   ; plus its length: text that is also a number
datum_long_numeral equ 9Fh
datum_words equ 0A0h                    ; plus its length
datum_byte equ 0F9h
datum_integer equ 0FAh
datum_decimal equ 0FBh
datum_long_words equ 0FCh
datum_line equ 0FDh
datum_end equ 0FEh

; The next item's address, or in a MegaROM its offset in the table.
variable data_next 2
; The line of the latest item that is no number.
variable data_line 2

    if banked
variable data_table 2
variable data_copy 2 + 255

; Makes READ go on from de bytes into the table hl.
routine data_restore in(hl, de) clobbers(f, hl) novideo
        ld (data_table),hl
        ld (data_next),de
        ret

; Points hl at a copy of the next item, and gives its first byte.
routine data_open out(hl, a) clobbers(f, bc, de) novideo
        ld bc,9
        call .copy
        cp datum_numeral + 9
        ret c
        cp datum_words
        jr c,.long
        cp datum_words + 9
        ret c
        ld bc,1 + datum_byte - datum_words
        cp datum_byte
        jr c,.copy
        cp datum_long_words
        ret nz
.long:  ld bc,2 + 255
.copy:  ld hl,(data_table)
        ld de,(data_next)
        call far_seek
        ld de,data_copy
        call far_read
        ld hl,data_copy
        ld a,(hl)
        ret

; Goes past the item, which ends before hl.
routine data_close in(hl) clobbers(f) novideo
        push hl
        push de
        ld de,-data_copy
        add hl,de
        ld de,(data_next)
        add hl,de
        ld (data_next),hl
        pop de
        pop hl
        ret
    else
routine data_restore in(hl, de) clobbers(f, hl) novideo
        add hl,de
        ld (data_next),hl
        ret

routine data_open out(hl, a) clobbers(f, bc, de) novideo
        ld hl,(data_next)
        ld a,(hl)
        ret

routine data_close in(hl) clobbers(f) novideo
        ld (data_next),hl
        ret
    endif

; Takes an item that is a word, giving it with cf set. For any other it gives the first byte in a
; and what follows in hl.
routine data_word out(hl, a, cf) clobbers(f, bc, de) novideo
    if banked
        call data_open
    else
        ld hl,(data_next)
        ld a,(hl)
    endif
        inc hl
        cp datum_numeral
        jr nc,.tagged
    if banked
        call data_close
        scf
    else
        ld (data_next),hl
    endif
        ld l,a
        ld h,0
        ret
.tagged:
        ld e,(hl)
        ld d,0
        cp datum_byte
        jr z,.taken
        cp datum_integer
        jr z,.two_bytes
        cp datum_line
        jr z,.two_bytes
        cp datum_end
        ld e,4
        jp z,basic_error
        or a
        ret
.two_bytes:
        inc hl
        ld d,(hl)
.taken: inc hl
        call data_close
        ex de,hl
        cp datum_line
        ret c
        ld (data_line),hl
        jr data_word

; Takes the text item with first byte a and the rest at hl: b characters at hl.
routine data_characters in(a, hl) out(hl, b) clobbers(af, c) novideo
        cp datum_long_numeral
        jr z,.counted
        cp datum_long_words
        jr z,.counted
        sub datum_words
        jr nc,.measured
        add a,datum_words - datum_numeral
        jr .measured
.counted:
        ld a,(hl)
        inc hl
.measured:
        push hl
        ld c,a
        ld b,0
        add hl,bc
        call data_close
        pop hl
        ld b,a
        ret

; For a program whose numbers all fit a word.
routine data_integer out(hl) novideo
        call data_word
        ret c
        if data_has_text
        cp datum_words
        jp nc,data_mismatch
        call data_numeral
        jp number_to_integer
        else
        jp data_mismatch
        endif

routine data_number out(hl) novideo
        call data_word
        jp c,number_from_integer
        if data_has_text
        cp datum_words
        jp c,data_numeral
        endif
        cp datum_decimal
        jp nz,data_mismatch
        push hl
        ld de,8
        add hl,de
        call data_close
        pop hl
        jp number_load

routine data_numeral in(a, hl) out(hl) novideo
        call data_characters
        call number_read
        ld hl,number_result
        ret

routine data_mismatch noreturn
        ld hl,(data_line)
        ld e,2
        jp error_at

routine data_text out(hl) novideo
        call data_word
        jr c,.number
        call data_characters
    if banked
        jp string_from_bytes
    else
        ld a,b
        ex de,hl
        jp string_temporary
    endif
.number:
        call unsigned_text
        jp string_from_bytes
