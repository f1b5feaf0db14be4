; Control codes and escape sequences on the text screen.

escape_awaits_letter equ 0FFh
escape_resets_option equ 1
escape_sets_option equ 2
escape_awaits_column equ 3
escape_awaits_row equ 4

; Resolves the two-byte codes 1, 40h to 1, 5Fh, which stand for characters 0 to 31. Sets cf for
; the prefix, and zf if a is now such a character.
routine graphic_decode in(a) out(a, cf, zf) clobbers(f, hl) novideo
        ld hl,graphic_prefix
        srl (hl)
        jr c,.second
        cp 1
        jr nz,.ordinary
        ld (hl),a
        scf
        ret
.second:
        cp 40h
        jr c,.ordinary
        cp 60h
        jr nc,.ordinary
        sub 40h
        cp a
        ret
.ordinary:
        cp a                            ; clears cf
        inc h                           ; clears zf
        ret

; Prints a, whatever it is.
routine console_character in(a) clobbers(af, bc, de, hl)
        call graphic_decode
        ret c
        jp z,console_glyph
        ld c,a
        ld a,(escape_state)
        or a
        jr nz,.escaped
        ld a,c
        ld hl,.controls
        cp 7Fh
        jr z,.perform
        cp ' '
        jp nc,console_glyph
.perform:
        call table_search
        ret z
        push hl
        ld hl,(cursor_row)
        ld a,(console_width)
        ret

.escaped:
        ld hl,escape_state
        ld (hl),0
        inc a
        ld b,a
        ld a,c
        jr nz,.parameter
        ld hl,.escapes
        jr .perform
.parameter:
        dec b
        dec b
        ld e,b
        jr z,.option
        djnz .coordinate
.option:
        ld hl,cursor_is_underline
        sub '4'
        jr z,.store
        dec hl
        dec a
        ret nz
.store: ld (hl),e
        ret
.coordinate:
        sub ' '
        dec b
        jr z,.column
        ld (hl),escape_awaits_column
        jp locate_row
.column:
        jp locate_column

; Each handler gets the cursor in hl and the width in a.
.tab:   ld a,' '
        call console_glyph
        ld a,(cursor_column)
        dec a
        and 7
        jr nz,.tab
        ret

.delete:
        dec hl
        ld a,h
        dec a
        or l
        ret z
        inc hl
        ld a,(console_width)
        call .left
        ld hl,(cursor_row)
        ld a,' '
        jp console_poke

.left:  dec h
        jr nz,.move
        ld h,a
.up:    dec l
        ret z
        jr .move
.right: inc h
        cp h
        jr nc,.move
        ld h,1
.down:  call console_last_row
        inc l
        cp l
        ret c
        jr .move
.forward:
        inc h
        cp h
        ret c
        jr .move
.backward:
        dec h
        ret z
        jr .move
.home:  ld l,1
.return:
        ld h,1
.move:  ld (cursor_row),hl
        ret

.erase_below:
        call console_erase_rest
        ld h,1
        call console_last_row
        inc l
        cp l
        jr nc,.erase_below
        ret
.delete_row:
        call .return
        jp console_delete_row
.insert_row:
        call .return
        jp console_insert_row

.escape:
        ld a,escape_awaits_letter
        jr .await
.position:
        ld a,escape_awaits_row
        jr .await
.set_option:
        ld a,escape_sets_option
        jr .await
.reset_option:
        ld a,escape_resets_option
.await: ld (escape_state),a
        ret

.controls:
        db 13
        dw .return
        db 10
        dw console_line_feed
        db 7
        dw beep
        db 8
        dw .left
        db 9
        dw .tab
        db 11
        dw .home
        db 12
        dw console_clear
        db 27
        dw .escape
        db 28
        dw .right
        db 29
        dw .left
        db 30
        dw .up
        db 31
        dw .down
        db 127
        dw .delete
        db 0
.escapes:
        db 'Y'
        dw .position
        db 'j'
        dw console_clear
        db 'E'
        dw console_clear
        db 'K'
        dw console_erase_rest
        db 'J'
        dw .erase_below
        db 'l'
        dw console_erase_row
        db 'L'
        dw .insert_row
        db 'M'
        dw .delete_row
        db 'A'
        dw .up
        db 'B'
        dw .down
        db 'C'
        dw .forward
        db 'D'
        dw .backward
        db 'H'
        dw .home
        db 'x'
        dw .reset_option
        db 'y'
        dw .set_option
        db 0

; Opens an empty row at l, moving down those below it.
routine console_insert_row in(l) clobbers(af, bc, de, hl)
        ld c,l
        call console_last_row
        ld l,a
.next:  ld a,c
        cp l
        jp nc,console_erase_row
        push bc
        dec l
        push hl
        call row_ending
        ld a,(de)
        inc e
        ld (de),a
        ld h,1
        push hl
        inc l
        call console_address
        ex (sp),hl
        call console_address
        pop de
        call row_copy
        pop hl
        pop bc
        jr .next

; Looks for a in a list of byte and word pairs that ends with a zero. Gives the word, or sets zf.
routine table_search in(a, hl) out(hl, zf) clobbers(af, c) novideo
        ld c,a
.next:  ld a,(hl)
        or a
        ret z
        cp c
        inc hl
        jr z,.found
        inc hl
        inc hl
        jr .next
.found: or a
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ret
