; INKEY$, INPUT$ and the dialogue of INPUT.

routine inkey_text out(hl) clobbers(af, bc, de)
        call basic_inkey
        jp nz,string_chr
        ld hl,.empty
        ret
.empty: db 0
        dw .empty

; INPUT$(a)
routine input_keys in(a) out(hl) clobbers(af, bc, de)
        or a
        jp z,illegal_function_call
        call string_allocate
        push hl
        ld b,(hl)
.key:   call key_wait
        ld (de),a
        inc de
        djnz .key
        pop hl
        ret

; The item in hand, the text after it, and whether a comma came between.
variable input_item 2
variable input_rest 2
variable input_has_more 1

routine input_begin
        ld hl,.question
        call print_counted
        call input_line
        ld (input_rest),hl
        ld a,1
        ld (input_has_more),a
        ret
.question:
        db 2, "? "

; Each finds the next item, asking for more if need be. a is 0 if there is one, 1 after an empty
; answer, which ends the statement, or 2 if the statement must start again.
routine input_next_text out(a)
        call input_find
        call field_string
        jp input_check

routine input_next_number out(a)
        call input_find
        call field_number
        jp input_check

; Points hl at the next item, or returns 1 from its caller.
routine input_find out(hl)
        ld a,(input_has_more)
        or a
        jr nz,.typed
        ld a,'?'
        call print_char
        call input_begin
.typed: ld hl,(input_rest)
        ld (input_item),hl
        ld a,(input_buffer)
        or a
        ret nz
        pop hl
        inc a
        ret

routine input_check in(de, a) out(a)
        ld (input_rest),de
        ld (input_has_more),a
        and 2
        ret z
        ld hl,.complaint
        call print_counted
        call print_newline
        ld a,2
        ret
.complaint:
        db 16, "?Redo from start"

; The item that was found.
routine input_text out(hl) novideo
        ld hl,(input_item)
        jp field_string

routine input_number out(hl) novideo
        ld hl,(input_item)
        jp field_number

routine input_end
        ld a,(input_has_more)
        or a
        ret z
        ld hl,.complaint
        call print_counted
        jp print_newline
.complaint:
        db 14, "?Extra ignored"

; Prints the text at hl, whose first byte is its length.
routine print_counted in(hl) clobbers(af, bc, de, hl)
        ld b,(hl)
        inc hl
        jp print_text
