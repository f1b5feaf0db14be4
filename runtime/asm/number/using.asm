; PRINT USING. While a format is scanned, its rest is b bytes at hl.

variable using_format 2
variable using_position 1
; Bit 0: some field has been found.
variable using_progress 1
variable using_exponent 4 within_page
; At most "%-$", 14 digits and 4 commas, 24 places from the point on, and an exponent.
variable using_characters 49

; The bits of a numeric field's style.
using_plus equ 0
using_stars equ 1
using_dollar equ 2
using_commas equ 3
using_scientific equ 4
using_trailing equ 5
using_negative equ 6
using_text equ 7

routine using_begin in(hl) clobbers(hl) novideo
        ld (using_format),hl
        ld hl,using_position
        ld (hl),0
        ld hl,using_progress
        ld (hl),0
        ret

; Prints the format's text up to its next field.
routine using_end
; Also reads that field, or gives cf at the end of the format. Its style is in d; c is its width, or
; for a number the width before the point; e is the width from the point on.
using_scan:
        ld hl,(using_format)
        ld a,(using_position)
        ld c,a
        ld a,(hl)
        sub c
        scf
        ret z
        ld b,a
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        add a,c
        ld l,a
        jr nc,.found
        inc h
.found: ld e,0
        push hl
.text:  ld a,(hl)
        cp 5Ch
        jr z,.maybe
        cp '/'
        jr nc,.plain
        cp ' '
        jr z,.plain
.maybe: push hl
        push bc
        push de
        call using_field
        jr nc,.field
        pop de
        pop bc
        pop hl
.plain: inc hl
        inc e
        djnz .text
        pop hl
        call .print
        scf
        ret
.field: pop hl
        pop af
        pop af
        ld a,l
        pop hl
        push bc
        push de
        ld e,a
        call .print
        pop de
        pop bc
        or a
        ret
; Prints the e characters at hl, and steps over them.
.print: ld a,(using_position)
        add a,e
        ld (using_position),a
        ld b,e
        jp print_text

; Moves on to the field for an item, starting the format again if need be.
routine using_next_field
        call using_scan
        ld hl,using_progress
        jr nc,.found
        bit 0,(hl)
        jp z,illegal_function_call
        xor a
        ld (using_position),a
        jr using_next_field
.found: ld (hl),1
        ld hl,(using_format)
        ld a,(hl)
        sub b
        ld (using_position),a
        ret

; Reads the field at hl, or gives cf if none starts there.
routine using_field
        ld de,(1 shl using_text)*256
        ld c,1
        ld a,'!'
        call .take
        ret z
        dec c
        ld a,'&'
        call .take
        ret z
        ld a,5Ch
        call .count
        jr nz,.number
.spaces:
        ld a,' '
        call .count
        jr z,.spaces
        ld a,5Ch
        call .count
        ret z
        scf
        ret

.number:
        ld d,e
        ld a,'+'
        call .count
        jr nz,.fill
        set using_plus,d
.fill:  ld a,'*'
        call .count
        jr nz,.dollars
        call .count
        scf
        ret nz
        set using_stars,d
        jr .dollar
.dollars:
        ld a,'$'
        call .count
        jr nz,.plain
        call .count
        scf
        ret nz
        set using_dollar,d
        jr .whole
.dollar:
        ld a,'$'
        call .count
        jr nz,.whole
        set using_dollar,d
        jr .whole
.plain: ld a,'#'
        call .count
        jr z,.whole
        ld a,'.'
        call .take
        scf
        ret nz
        inc e
        ld a,'#'
        call .take
        scf
        ret nz
        jr .decimal
.comma: set using_commas,d
.whole: ld a,'#'
        call .count
        jr z,.whole
        ld a,','
        call .count
        jr z,.comma
        ld a,'.'
        call .take
        jr nz,.carets
.decimal:
        inc e
        ld a,'#'
        call .take
        jr z,.decimal
.carets:
        push hl
        push bc
        ld a,'^'
        call .take
        call z,.take
        call z,.take
        call z,.take
        jr nz,.no_exponent
        set using_scientific,d
        pop af
        pop af
        jr .sign
.no_exponent:
        pop bc
        pop hl
.sign:  or a
        bit using_plus,d
        ret nz
        ld a,'-'
        call .take
        jr z,.trailing
        ld a,'+'
        call .take
        ret nz
        set using_plus,d
.trailing:
        set using_trailing,d
        ret

; zf, and steps over it, if the next character is a. cf is cleared. `.count` widens c as well.
.count: call .take
        ret nz
        inc c
        cp a
        ret
.take:  inc b
        dec b
        jr z,.absent
        cp (hl)
        jr nz,.absent
        inc hl
        dec b
        cp a
        ret
.absent:
        or a
        ret

routine type_mismatch noreturn
        ld e,13
        jp basic_error

routine using_string in(hl)
        push hl
        call using_next_field
        pop hl
        bit using_text,d
        jp z,type_mismatch
        ld a,c
        or a
        jr nz,.width
        ld c,(hl)
.width: call string_bytes
        cp c
        jr c,.length
        ld a,c
.length:
        ld b,a
        sub c
        push af
        inc b
        dec b
        call nz,print_text
        pop af
        neg
        jp print_spaces

; Adds a to the field's characters, which end at iy.
routine using_put
        ld (iy+0),a
        inc iy
        ret

routine using_number in(hl)
        call decimal_operand
        push hl
        call decimal_unpack
        call using_next_field
        pop hl
        bit using_text,d
        jp nz,type_mismatch
        ld a,c
        add a,e
        jp c,illegal_function_call
        cp 25
        jp nc,illegal_function_call
        ld a,(hl)
        or a
        jr z,.exponent
        jp p,.size
        set using_negative,d
.size:  and 7Fh
        sub number_bias
.exponent:
        ld b,a
        bit using_scientific,d
        jr nz,.scientific
        sub 15
        jp p,.huge
        ld a,b
        call using_round
        jp using_layout

        ; The field's whole places are filled, but for one that a leading sign may need.
.scientific:
        ld a,(hl)
        push af
        ld a,c
        bit using_trailing,d
        jr nz,.places
        dec a
.places:
        push af
        call using_round
        pop hl
        ld a,b
        sub h
        ld b,h
        pop hl
        inc h
        dec h
        jr nz,.spell
        ld a,h
        ld b,h
.spell: ld hl,using_exponent
        call exponent_text
        jp using_layout

.huge:  call number_load
        res 7,(hl)
        call number_text
        ld a,'%'
        call print_char
        jp print_text

; Rounds decimal_digits to a digits and the field's decimals. A carry out raises the exponent b.
routine using_round
        add a,e
        inc e
        dec e
        jr z,.kept
        dec a
.kept:  cp 14
        ret nc
        ld hl,decimal_digits
        add a,l
        ld l,a
        ld a,(hl)
        cp '5'
        ret c
.up:    ld (hl),'0'
        ld a,l
        cp low decimal_digits
        jr z,.carried
        dec l
        inc (hl)
        ld a,(hl)
        cp '9'+1
        ret c
        jr .up
.carried:
        inc (hl)
        inc b
        ret

; Prints decimal_digits, b of them before the point, in the field that c, d and e describe.
routine using_layout
        ld iy,using_characters
        call .sign
        jr z,.currency
        bit using_trailing,d
        jr nz,.currency
        dec c
.currency:
        bit using_dollar,d
        jr z,.digits
        dec c
        ; h = the digits before the point, and c = the room to spare.
.digits:
        ld h,b
        dec h
        jp m,.no_digits
        call .groups
        neg
        add a,c
        sub b
        ld c,a
        inc h
        jr .pad
        ; A lone 0 gives way if that makes a fraction fit.
.no_digits:
        ld h,0
        ld a,e
        cp 2
        jr c,.nought
        ld a,c
        dec a
        jp m,.pad
.nought:
        inc h
        dec c
.pad:   ld a,c
        ld c,'%'
        or a
        jp p,.filler
        ld a,1
        jr .padding
.filler:
        ld c,' '
        bit using_stars,d
        jr z,.padding
        ld c,'*'
.padding:
        sub 1
        jr c,.padded
        ld (iy+0),c
        inc iy
        jr .padding
.padded:
        bit using_trailing,d
        jr nz,.dollar
        call .sign
        call nz,using_put
.dollar:
        ld a,'$'
        bit using_dollar,d
        call nz,using_put
        ld a,b
        sub h
        ld b,a
.whole: dec h
        jp m,.fraction
        call .digit
        call .groups
        jr z,.whole
        inc l
        dec l
        ld a,','
        call z,using_put
        jr .whole
.fraction:
        dec e
        jp m,.after
        ld a,'.'
        call using_put
.decimal:
        dec e
        jp m,.after
        call .digit
        jr .decimal
.after: bit using_scientific,d
        jr z,.trailing
        ld hl,using_exponent
        ld b,4
.power: ld a,(hl)
        inc l
        call using_put
        djnz .power
.trailing:
        call .sign
        bit using_trailing,d
        call nz,using_put
        ld hl,using_characters
        ld a,iyl
        sub l
        ld b,a
        jp print_text

; a = the sign's character; zf if that is a space.
.sign:  ld a,'-'
        bit using_negative,d
        ret nz
        ld a,'+'
        bit using_plus,d
        ret nz
        ld a,' '
        ret

; a = the commas before h more digits, with zf for none, and l = the digits left over.
.groups:
        xor a
        bit using_scientific,d
        jr nz,.counted
        bit using_commas,d
        ret z
        ld l,h
.group: dec l
        dec l
        dec l
        jp m,.over
        inc a
        jr .group
.over:  inc l
        inc l
        inc l
.counted:
        or a
        ret

; Prints digit b, which is 0 outside the mantissa, and moves b on.
.digit: ld a,b
        inc b
        cp 14
        jr nc,.zero
        push hl
        ld hl,decimal_digits
        add a,l
        ld l,a
        ld a,(hl)
        pop hl
        jp using_put
.zero:  ld a,'0'
        jp using_put
