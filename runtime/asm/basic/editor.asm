; The screen editor of INPUT and LINE INPUT. The answer is whatever stands on the cursor's line,
; which may span several rows, when RETURN is pressed. A place is as in console.asm.

longest_input equ 254

; Gives the b characters typed at hl, followed by a zero.
routine input_line out(hl, b) clobbers(af, c, de)
        call basic_text_mode
        ld hl,(cursor_row)
        ld (input_start),hl
        dec l
        jr z,.key
        call row_ending
        ld a,l
        ld (de),a
.key:   call key_wait
        ld c,a
        call cursor_hide
        ld a,c
        cp 13
        jr z,.finish
        call editor_key
        jr .key

.finish:
        call editor_line_start
        ld de,input_buffer
        ld b,longest_input
.read:  call console_peek
        or a
        jr z,.next
        cp ' '
        jr nc,.keep
        add a,40h
        ld c,a
        ld a,1
        ld (de),a
        inc de
        dec b
        jr z,.trim
        ld a,c
.keep:  ld (de),a
        inc de
        dec b
        jr z,.trim
.next:  call editor_next
        jr nc,.read
.trim:  ld (cursor_row),hl
        ex de,hl
        ld a,longest_input
        sub b
        ld b,a
        jr z,.end
.space: dec hl
        ld a,(hl)
        cp ' '
        jr nz,.last
        djnz .space
        jr .end
.last:  inc hl
.end:   ld (hl),0
        push bc
        call console_newline
        call editor_overwrite
        call cursor_restore
        pop bc
        ld hl,input_buffer
        ret

; The prompt moves up with the text.
hook console_scroll when input_line
        ld hl,input_start
        dec (hl)

; Acts on key a.
routine editor_key in(a) clobbers(af, bc, de, hl)
        ld hl,.keys
        call table_search
        jr z,.ordinary
        push hl
        ld hl,(cursor_row)
        ret
.ordinary:
        ld a,c
        cp ' '
        jr nc,.printable
        call console_character
        jr editor_overwrite
.printable:
        push af
        ld a,(input_inserts)
        or a
        call nz,editor_open_gap
        pop af
        jp console_character

.tab:   ld a,' '
        call .printable
        ld a,(cursor_column)
        dec a
        and 7
        jr nz,.tab
.ignore:
        ret

.insert:
        ld a,(input_inserts)
        cpl
        jr .mode
.erase_line:
        call editor_line_start
        ld (cursor_row),hl
.erase_rest:
        call row_ending
        ld a,(de)
        ld c,a
        call console_erase_rest
        ld h,1
        call console_last_row
        inc l
        cp l
        jr c,editor_overwrite
        ld a,c
        or a
        jr z,.erase_rest
entry editor_overwrite clobbers(af) novideo
        xor a
.mode:  ld (input_inserts),a
        ld (cursor_is_underline),a
        ret

.backspace:
        dec h
        jr nz,.back
        inc h
        dec l
        jr z,.first_row
        call row_ending
        ld a,(de)
        or a
        jr nz,.first_row
        ld a,(console_width)
        ld h,a
        jr .back
.first_row:
        inc l
.back:  ld (cursor_row),hl
.delete:
        ld d,h
        ld e,l
        call editor_next
        ld a,' '
        ex de,hl
        jp c,console_poke
        ex de,hl
        call console_peek
        ex de,hl
        call console_poke
        ex de,hl
        jr .delete

.line_end:
        call editor_next
        jr nc,.line_end
.blank: call console_peek
        cp ' '
        jr nz,.after
        dec h
        jr nz,.blank
.after: ld (cursor_row),hl
.right: ld a,28
        call console_character
        jr editor_overwrite

.next_word:
        ld a,28
        call .step
        jr c,.next_word
.to_word:
        ld a,28
        call .step
        jr nc,.to_word
        jr editor_overwrite
.previous_word:
        ld a,29
        call .step
        jr nc,.previous_word
.to_gap:
        ld a,29
        call .step
        jr c,.to_gap
        jr .right

; Moves the cursor by control code a, and sets cf on a letter or digit. In a corner of the
; screen it ends the key's work.
.step:  ld hl,(cursor_row)
        push hl
        call console_character
        pop de
        ld hl,(cursor_row)
        or a
        sbc hl,de
        jr z,.corner
        add hl,de
        call console_peek
        sub '0'
        cp 10
        ret c
        add a,'0'
        or 20h
        sub 'a'
        cp 26
        ret
.corner:
        pop af
        jp editor_overwrite

.keys:
        db 8
        dw .backspace
        db 127
        dw .delete
        db 18
        dw .insert
        db 9
        dw .tab
        db 27
        dw .ignore
        db 5
        dw .erase_rest
        db 21
        dw .erase_line
        db 14
        dw .line_end
        db 6
        dw .next_word
        db 2
        dw .previous_word
        db 0

; Steps hl along its line, or sets cf at the end.
routine editor_next in(hl) out(hl, cf) clobbers(af) novideo
        ld a,(console_width)
        inc h
        cp h
        ret nc
        dec h
        call console_last_row
        dec a
        cp l
        ret c
        push de
        call row_ending
        ld a,(de)
        pop de
        add a,0FFh
        ret c
        inc l
        ld h,1
        ret

; The first place of the cursor's line, which is after the prompt if the line has it.
routine editor_line_start out(hl) clobbers(af, de) novideo
        ld hl,(cursor_row)
.above: dec l
        jr z,.found
        call row_ending
        ld a,(de)
        or a
        jr z,.above
.found: inc l
        ld h,1
        ld a,(input_start)
        cp l
        ret nz
        ld hl,(input_start)
        ret

; Pushes the rest of the line one place on, giving it another row if it needs one.
routine editor_open_gap clobbers(af, bc, de, hl)
        ld hl,(cursor_row)
        ld c,' '
.carry: call console_peek
        ld b,a
        ld a,c
        call console_poke
        ld c,b
        call editor_next
        jr nc,.carry
        ld a,c
        cp ' '
        ret z
        call row_ending
        xor a
        ld (de),a
        push bc
        call console_last_row
        cp l
        jr z,.scroll
        inc l
        push hl
        call console_insert_row
        jr .opened
.scroll:
        push hl
        ld hl,cursor_row
        dec (hl)
        jr nz,.moved
        inc (hl)
.moved: call console_scroll
.opened:
        pop hl
        pop bc
        ld h,1
        ld a,c
        jp console_poke
