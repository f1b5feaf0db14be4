; The cursor: character 255, redefined as the inverse of the character that it covers.

variable cursor_visible 1
variable cursor_resume 2

routine cursor_show clobbers(af)
        ld a,(cursor_visible)
        or a
        ret nz
        ld a,(screen_mode)
        sub 2
        ret nc
        ld (cursor_visible),a
        push hl
        push de
        push bc
        ld hl,(cursor_row)
        call console_peek
        ld (under_cursor),a
        call .pattern
        call row_read
        ld a,(cursor_is_underline)
        or a
        ld b,8
        jr z,.invert
        ld b,3
.invert:
        dec hl
        ld a,(hl)
        cpl
        ld (hl),a
        djnz .invert
        ld a,255
        call .pattern
        call row_write
        ld a,255
        ld hl,(cursor_row)
        call console_poke
        pop bc
        pop de
        pop hl
        ret

.pattern:
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,hl
        ld de,(font_table)
        add hl,de
        ld b,8
        ret

routine cursor_hide clobbers(af)
        ld a,(cursor_visible)
        or a
        ret z
        xor a
        ld (cursor_visible),a
        push hl
        ld hl,(cursor_row)
        ld a,(under_cursor)
        call console_poke
        pop hl
        ret

; LOCATE ,,a
routine locate_cursor in(a) clobbers(af, e)
        ld e,a
        call console_enter
        ld a,e
        or a
        jr z,.set
        ld a,1
.set:   ld (cursor_always),a
entry cursor_restore clobbers(af)
        ld a,(cursor_always)
        or a
        jp nz,cursor_show
        ret

; A cursor that is always on is lifted for the routine that is entering, and put back on its return.
hook console_enter when cursor_show
        ld a,(cursor_always)
        or a
        ret z
        call cursor_hide
        ex (sp),hl
        ld (cursor_resume),hl
        ld hl,cursor_restore
        ex (sp),hl
        push hl
        ld hl,(cursor_resume)
        ex (sp),hl

hook text_mode_entered when cursor_show
        xor a
        ld (cursor_visible),a
