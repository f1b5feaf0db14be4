; The keyboard: a scan each frame, the type-ahead buffer and the function keys' texts.
; A key's number is eight times its row plus its bit.

keyboard_rows equ 11
key_buffer_size equ 40
frames_before_repeat equ 39
frames_between_repeats equ 3
modifier_row equ 6
shift_bit equ 0
control_bit equ 1
first_letter_key equ 22
first_special_key equ 48
caps_key equ 51
first_function_key equ 53
stop_key equ 60
home_key equ 65
function_key_size equ 16
ppi_command equ 0ABh

; Whatever looks in the buffer brings in the scan that fills it.
hook boot when key_waiting
        ld hl,keys_before
        ld b,2 * keyboard_rows
        ld a,0FFh
        call fill_bytes
        ld (key_put_pointer),hl
        ld (key_get_pointer),hl

hook boot when function_key_text
        call function_keys_reset

hook frame when key_waiting order 60
        push hl
        push de
        push bc
        call keyboard_scan
        pop bc
        pop de
        pop hl

; Reads the matrix, and types each key that is newly down or due to repeat. Interrupts must be
; off. About 950 cycles while nothing changes.
routine keyboard_scan clobbers(af, bc, de, hl) novideo
        in a,(keyboard_select)
        ld d,a
        and 0F0h
        ld c,a
        ld hl,keys_now
        ld b,keyboard_rows
        ld e,0
.read:  ld a,c
        out (keyboard_select),a
        in a,(keyboard_columns)
        cp (hl)
        jr nz,.changed
.same:  inc c
        inc l
        djnz .read
        ld a,d
        out (keyboard_select),a
        ld hl,key_repeat_wait
        dec e
        jr nz,.steady
        ld (hl),frames_before_repeat
        jr .compare
.changed:
        ld (hl),a
        ld e,1
        jr .same

.steady:
        call key_waiting
        ret nz
        ld hl,key_repeat_wait
        dec (hl)
        ret nz
        ld (hl),frames_between_repeats
        ld hl,keys_before
        ld b,keyboard_rows
        ld a,0FFh
        call fill_bytes
        ld a,(keys_now + modifier_row)  ; CAPS and the function keys do not repeat
        ld (keys_before + modifier_row),a
        ld a,(keys_now + modifier_row + 1)
        or 0ECh                         ; nor does STOP
        ld (keys_before + modifier_row + 1),a

.compare:
        ld hl,keys_before
        ld de,keys_now
        ld c,0
.row:   ld a,(de)
        ld b,(hl)
        ld (hl),a
        cpl
        and b
        call nz,.pressed
        inc l
        inc e
        ld a,c
        add a,8
        ld c,a
        cp 8 * keyboard_rows
        jr nz,.row
        ret

.pressed:
        push hl
        push de
        push bc
.bit:   srl a
        push af
        push bc
        call c,key_type
        pop bc
        pop af
        jr z,.done
        inc c
        jr .bit
.done:  pop bc
        pop de
        pop hl
        ret

; Acts on key c.
routine key_type in(c) clobbers(af, bc, de, hl) novideo
        ld a,(keys_now + modifier_row)
        cpl
        ld d,a
        ld b,0
        ld a,c
        cp first_special_key
        jr nc,.special
        cp first_letter_key
        jr c,.symbol
        add a,'A' - first_letter_key
        ld e,a
        ld a,(caps_lock)
        or d
        rrca
        ld a,e
        jr c,.controlled
        add a,'a' - 'A'
        jr .controlled

.symbol:
        ld hl,.international
        ld a,(bios_keyboard)
        and 0Fh
        jr nz,.layout
        ld hl,.japanese
.layout:
        add hl,bc
        bit shift_bit,d
        jr z,.unshifted
        ld c,first_letter_key
        add hl,bc
.unshifted:
        ld a,(hl)
.controlled:
        bit control_bit,d
        jr z,.type
        cp 40h
        jr c,.type
        and 1Fh
        jr .type

.special:
        cp caps_key
        jr z,.caps
        cp stop_key
        jr z,.stop
        sub first_function_key
        ret c
        cp 5
        jr c,.function
        ld hl,.specials - (first_function_key + 5)
        add hl,bc
        ld a,c
        cp home_key
        ld a,(hl)
        jr nz,.type
        bit shift_bit,d
        jr z,.type
        inc a
.type:  or a
        ret z
        call key_store
.click: ld a,(key_clicks)
        or a
        ret z
        ld a,0Fh
        out (ppi_command),a
        ld b,12
.pulse: djnz .pulse
        dec a
        out (ppi_command),a
        ret

.caps:  ld hl,caps_lock
        ld a,(hl)
        sub 1
        sbc a,a
        ld (hl),a
        add a,0Dh                       ; the lamp
        out (ppi_command),a
        ret

.stop:  bit control_bit,d
        ret z
        call key_flush
        hooks control_stop
        ret

.function:
        bit shift_bit,d
        jr z,.numbered
        add a,5
.numbered:
        hooks function_key
        call function_key_text
.letter:
        ld a,(hl)
        or a
        jp z,.click
        push hl
        call key_store
        pop hl
        inc hl
        jr .letter

.international:
        db "0123456789-=", 5Ch, "[];'`,./", 0
        db ")!@#$%^&*(_+|{}:", 22h, "~<>?", 0
.japanese:
        db "0123456789-^", 5Ch, "@[;:],./", 0
        db 0, "!", 22h, "#$%&'()=~|`{+*}<>?_"
.specials:
        db 27, 9, 0, 8, 24, 13
        db " ", 11, 18, 127, 29, 30, 31, 28
        db "*+/0123456789-,."

; Adds a to the buffer, unless that is full.
routine key_store in(a) clobbers(af, hl) novideo
        ld hl,(key_put_pointer)
        ld (hl),a
        call key_step
        ld a,(key_get_pointer)
        cp l
        ret z
        ld (key_put_pointer),hl
        ret

routine key_step in(hl) out(hl) clobbers(af) novideo
        inc hl
        ld a,l
        cp low (key_buffer + key_buffer_size)
        ret nz
        ld hl,key_buffer
        ret

; Points hl at the next key, and sets zf if there is none.
routine key_waiting out(hl, zf) clobbers(af) novideo
        ld hl,(key_get_pointer)
        ld a,(key_put_pointer)
        cp l
        ret

routine key_flush clobbers(hl) novideo
        ld hl,(key_put_pointer)
        ld (key_get_pointer),hl
        ret

; Takes a key from the buffer, or sets zf.
routine basic_inkey out(a, zf) clobbers(f, hl)
        hooks keys_polled
        call key_waiting
        ret z
        ld a,(hl)
        push af
        call key_step
        ld (key_get_pointer),hl
        pop af
        ret

; Waits for a key, showing the cursor meanwhile.
routine key_wait out(a) clobbers(f, hl)
        call basic_inkey
        ret nz
        call cursor_show
.wait:  halt
        call basic_inkey
        jr z,.wait
        push af
        call cursor_hide
        call cursor_restore
        pop af
        ret

; SCREEN ,,a
routine key_click in(a) clobbers() novideo
        ld (key_clicks),a
        ret

; Points hl at the text of function key a, counted from 0.
routine function_key_text in(a) out(hl) clobbers(af, de) novideo
        add a,a
        add a,a
        add a,a
        add a,a
        ld e,a
        ld d,0
        ld hl,function_key_texts
        add hl,de
        ret

routine function_keys_reset clobbers(af, bc, de, hl) novideo
        ld hl,.texts
        ld de,function_key_texts
        ld c,10
.key:   ld b,(hl)
        inc hl
        call function_key_store
        dec c
        jr nz,.key
        ret
.texts: db 6, "color ", 5, "auto ", 5, "goto ", 5, "list ", 4, "run", 13
        db 13, "color 15,4,4", 13, 6, "cload", 22h, 5, "cont", 13
        db 8, "list.", 13, 30, 30, 5, 12, "run", 13

; Copies b characters from hl to the text at de, cut or padded, and moves both past them.
routine function_key_store in(hl, b, de) out(hl, de) clobbers(af, b) novideo
        push bc
        ld c,function_key_size
.next:  xor a
        dec c
        jr z,.last
        cp b
        jr z,.store
        dec b
        or (hl)
        jp z,illegal_function_call
        inc hl
.store: ld (de),a
        inc de
        jr .next
.last:  ld (de),a
        inc de
        pop bc
        ret

; KEY a, the b characters at hl
routine key_define in(a, hl, b) clobbers(af, bc, de, hl)
        dec a
        cp 10
        jp nc,illegal_function_call
        push hl
        call function_key_text
        ex de,hl
        pop hl
        call function_key_store
        hooks key_defined
        ret
