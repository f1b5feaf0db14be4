; How a listing starts and ends.

; Sets the machine up as the interpreter is after KEY OFF:CLS:RUN.
routine basic_start
        ld hl,.settings
        ld de,screen_0_width
        ld bc,.settings_end - .settings
        ldir
        ld a,15
        ld (basic_ink),a
        ld hl,(font_pointer)
        ld (font_address),hl
        ld hl,graphic_prefix
        ld b,draw_angle + 1 - graphic_prefix
        xor a
        call fill_bytes
        ld (trap_pending),a
        ld (basic_error_code),a
        if basic_peeks
        ld hl,basic_time                ; a PEEK may look at it or at the keys: link both
        call key_waiting
        endif
        call display_hide
        xor a
        ld h,a
        ld l,a
        ld bc,4000h
        call screen_fill
        jp basic_screen_0

.settings:
        db 37, 29, 37, 24, 14
        dw 0000h, 0000h, 0800h, 0000h, 0000h
        dw 1800h, 2000h, 0000h, 1B00h, 3800h
        dw 1800h, 2000h, 0000h, 1B00h, 3800h
        dw 0800h, 0000h, 0000h, 1B00h, 3800h
        db 1, 1, 1, 0
        db 00h, 0F0h, 00h, 00h, 01h, 00h, 00h, 0F4h
        db 0, 0FFh, 15, 4, 4
.settings_end:

; What RUN and CLEAR forget: traps and open files.
routine basic_reset clobbers(af, b, hl) novideo
        hooks basic_reset
        ret

; Stores a in the b bytes at hl, and leaves hl after them.
routine fill_bytes in(hl, b, a) clobbers(f, b, hl) novideo
.next:  ld (hl),a
        inc hl
        djnz .next
        ret

hook frame when basic_start order 1
        ld (saved_status),a

hook frame when basic_time order 10
        push hl
        ld hl,(basic_time)
        inc hl
        ld (basic_time),hl
        pop hl

; END. Music that PLAY has queued goes on.
routine basic_end noreturn
        call basic_text_mode
.rest:  ei
        halt
        jr .rest
