; The items of an answer to INPUT. Each routine reads one from the zero-terminated text at hl, and
; gives its value in hl, the text after its comma in de, and in a: 0 at the end of the text, 1
; after a comma, or 2 if the item is malformed.

routine field_number in(hl) out(hl, de, a) novideo
        ld b,255
        call number_read
        ex de,hl
        ld hl,number_result
        jp field_end

routine field_string in(hl) out(hl, de, a) clobbers(f, bc) novideo
        dec hl
.blank: inc hl
        ld a,(hl)
        cp ' '
        jr z,.blank
        ld c,','
        cp '"'
        jr nz,.start
        ld c,a
        inc hl
.start: ld d,h
        ld e,l
        ld b,-1
.character:
        ld a,(de)
        inc de
        inc b
        or a
        jr z,.unquoted
        cp c
        jr nz,.character
        cp '"'
        jr z,.copy
.unquoted:
        dec de
.copy:  push de
        call string_from_bytes
        pop de
        jp field_end

routine field_end
        ld a,(de)
        or a
        ret z
        inc de
        cp ' '
        jr z,field_end
        cp ','
        ld a,1
        ret z
        inc a
        ret
