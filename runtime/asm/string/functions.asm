; BASIC's string functions. Each takes strings and gives a temporary; a part of a string shares its
; bytes.

routine string_concat in(hl, de) out(hl) clobbers(af, bc, de) novideo
        ld a,(de)
        add a,(hl)
        jr c,.too_long
        push de
        push hl
        call heap_claim
        ex af,af'
        push de
        pop ix
        pop hl
        push hl
        call string_write
        pop bc
        pop hl
        call string_release
        push bc
        call string_write
        pop hl
        call string_release
        push ix
        pop de
        ex af,af'
        jp string_temporary
.too_long:
        ld e,15
        jp basic_error

; A temporary with bytes of its own.
routine string_copy in(hl) out(hl) clobbers(af, bc, de) novideo
        ld de,.empty
        jp string_concat
.empty: db 0

routine string_right in(hl, e) out(hl) clobbers(af, bc, de) novideo
        ld a,(hl)
        sub e
        ld d,a
        jp nc,string_part
entry string_left in(hl, e) out(hl) clobbers(af, bc, de) novideo
        ld d,0
        jp string_part

; At most e characters from the dth.
routine string_mid in(hl, d, e) out(hl) clobbers(af, bc, de) novideo
        ld a,d
        or a
        jp z,illegal_function_call
        dec d
; The same after skipping d characters.
string_part:
        call string_release
        ld a,(hl)
        sub d
        jr nc,.rest
        xor a
        ld d,a
.rest:  cp e
        jr c,.length
        ld a,e
.length:
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        ld l,d
        ld h,0
        add hl,bc
        ex de,hl
        jp string_temporary

routine string_chr in(a) out(hl) clobbers(af, bc, de) novideo
        push af
        ld a,1
        call string_allocate
        pop af
        ld (de),a
        ret

; The character a, e times.
routine string_repeat in(a, e) out(hl) clobbers(af, bc, de) novideo
        push af
        ld a,e
        call string_allocate
        pop af
        ld c,(hl)
        inc c
        dec c
        ret z
        ld (de),a
        dec c
        ret z
        push hl
        ld h,d
        ld l,e
        inc de
        call bytes_write
        pop hl
        ret

; A temporary copy of b bytes that are not on the heap.
routine string_from_bytes in(hl, b) out(hl) clobbers(af, bc, de) novideo
        push hl
        ld a,b
        call string_allocate
        ld c,(hl)
        ex (sp),hl
        call bytes_write
        pop hl
        ret

variable radix_characters 16

routine string_hex in(hl) out(hl) clobbers(af, bc, de) novideo
        ld c,4
        jr .digits
entry string_oct in(hl) out(hl) clobbers(af, bc, de) novideo
        ld c,3
        jr .digits
entry string_bin in(hl) out(hl) clobbers(af, bc, de) novideo
        ld c,1
.digits:
        ld de,radix_characters+16
        ld ixl,0
.digit: ld b,c
        xor a
.take:  srl h
        rr l
        rra
        djnz .take
        ld b,c
.align: rlca
        djnz .align
        add a,90h
        daa
        adc a,40h
        daa
        dec de
        ld (de),a
        inc ixl
        ld a,h
        or l
        jr nz,.digit
        ex de,hl
        ld b,ixl
        jp string_from_bytes

routine string_asc in(hl) out(a) clobbers(f, hl) novideo
        call string_bytes
        or a
        jp z,illegal_function_call
        ld a,(hl)
        ret

; The code of character a of the string hl, or -1 if it is shorter.
routine string_byte in(hl, a) out(hl) clobbers(af) novideo
        sub 1
        jp c,illegal_function_call
        cp (hl)
        jr nc,.none
        inc hl
        add a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        jr nc,.found
        inc h
.found: ld l,(hl)
        ld h,0
        ret
.none:  ld hl,-1
        ret

; Adds the string hl to the end of the variable de. A new block gets room for more.
routine string_append in(hl, de) clobbers(af, bc, de, hl) novideo
        ld a,(de)
        add a,(hl)
        jp c,string_concat.too_long
        push af
        push hl
        push de
        ld c,a
        ex de,hl
        call string_bytes
        ld a,h
        cp high heap_start
        jr c,.grow
        dec hl
        ld a,(hl)
        cp c
        jr nc,.roomy
.grow:  ld a,c
        add a,16
        jr nc,.sized
        ld a,255
.sized: pop hl
        push hl
        ld d,h
        ld e,l
        call string_store_roomy
.roomy: pop hl
        push hl
        call string_bytes
        ld e,a
        ld d,0
        add hl,de
        ex de,hl
        pop hl
        ex (sp),hl
        call string_write
        pop hl
        pop af
        ld (hl),a
        ret

; VAL.
routine string_value in(hl) out(hl) novideo
        call string_bytes
        ld b,a
        dec a
        cp 4
        jr nc,.general
        ; Up to four plain digits make a word at once.
        push hl
        push bc
        ex de,hl
        ld hl,0
.digit: ld a,(de)
        inc de
        sub '0'
        cp 10
        jr nc,.other
        push bc
        ld b,h
        ld c,l
        add hl,hl
        add hl,hl
        add hl,bc
        add hl,hl
        ld c,a
        ld b,0
        add hl,bc
        pop bc
        djnz .digit
        pop bc
        pop de
        jp number_from_integer
.other: pop bc
        pop hl
.general:
        call number_read
        ld hl,number_result
        ret

; INSTR: a = where de first comes in hl, from character a on; or 0.
routine string_find in(hl, de, a) out(a) clobbers(f, bc, de, hl) novideo
        ld c,a
        dec c
        or a
        jp z,illegal_function_call
        ex de,hl
        call string_bytes
        ld ixl,a
        ex de,hl
        call string_bytes
        ld b,0
        add hl,bc
        sub c
        jr c,.absent
        jr z,.absent
        inc c
        ld b,a
        ld a,ixl
        or a
        ld a,c
        ret z
        ; bc = the places where it could start, and ixh = the last of them.
        ld a,b
        sub ixl
        jr c,.absent
        ld b,a
        add a,c
        ld ixh,a
        ld c,b
        ld b,0
        inc c
.search:
        ld a,(de)
        cpir
        jr nz,.absent
        push bc
        push de
        push hl
        dec hl
        ld b,ixl
        call bytes_order
        pop hl
        pop de
        pop bc
        jr z,.found
        inc c
        dec c
        jr nz,.search
.absent:
        xor a
        ret
.found: ld a,ixh
        sub c
        ret

; a = -1, 0 or 1 as hl sorts before, with or after de.
routine string_compare in(hl, de) out(a) clobbers(f, bc, de, hl) novideo
        ld b,(hl)
        ld a,(de)
        ld c,a
        push bc
        cp b
        jr nc,.shorter
        ld b,a
.shorter:
        call strings_order
        pop bc
        jr nz,.differ
        ld a,b
        sub c
        ret z
.differ:
        sbc a,a
        or 1
        ret

; zf if the string hl is the one character e.
routine string_is in(hl, e) out(zf) clobbers(af, hl) novideo
        ld a,(hl)
        dec a
        ret nz
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ld a,(hl)
        cp e
        ret

routine string_equal in(hl, de) out(zf) clobbers(af, bc, de, hl) novideo
        ld a,(de)
        cp (hl)
        ret nz
        ld b,a
; Compares the first b bytes of two strings: zf if equal, cf if hl's are less.
strings_order:
        inc b
        dec b
        ret z
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ex de,hl
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        jp bytes_order

; MID$(hl, b, c) = de, for the variable hl.
routine string_replace in(hl, de, b, c) clobbers(af, bc, de, hl) novideo
        dec b
        ld a,b
        cp (hl)
        jp nc,illegal_function_call
        push bc
        push de
        push hl
        ld d,h
        ld e,l
        inc hl
        inc hl
        ld a,(hl)
        cp high heap_start
        ld h,d
        ld l,e
        call c,string_store_new
        pop hl
        pop de
        pop bc
        ld a,(de)
        cp c
        jr nc,.room
        ld c,a
.room:  ld a,(hl)
        sub b
        cp c
        jr nc,.count
        ld c,a
.count: inc c
        dec c
        ret z
        or a
        sbc hl,de
        add hl,de
        push af
        call string_bytes
        ex de,hl
        call string_bytes
        ld a,b
        ld b,0
        add a,e
        ld e,a
        jr nc,.placed
        inc d
        ; A variable copied into itself smears, as in the interpreter; a part of it must not.
.placed:
        pop af
        jr z,.forwards
        or a
        sbc hl,de
        add hl,de
        jr nc,.forwards
        add hl,bc
        ex de,hl
        add hl,bc
        ex de,hl
        dec hl
        dec de
        lddr
        ret
.forwards:
        ldir
        ret
