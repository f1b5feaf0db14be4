; The interpreter's stack, for the FOR loops and GOSUBs that the compiler could not turn into jumps
; and calls. It grows downwards. An entry is a loop's counter, or 0 for a GOSUB, and then a word.
;
; Many listings leave subroutines by GOTO and never come back, so a full stack forgets its older
; half. The program fails if it wants those entries, or has more than the interpreter could hold.

    if control_depth
control_half equ control_depth / 2
most_forgotten equ 4000

; The last byte stays 0, which ends every search.
variable control_stack 3 * control_depth + 1
control_bottom equ control_stack + 3 * control_depth
variable control_top 2
variable control_forgotten 2

hook boot when control_top
        call control_reset

hook basic_reset when control_top
        call control_reset

routine control_reset clobbers(hl) novideo
        ld hl,control_bottom
        ld (control_top),hl
        ld hl,0
        ld (control_forgotten),hl
        ret

; FOR on counter a, remembering hl. It first ends any loop that has that word, and those inside it.
routine loop_push in(a, hl) clobbers(af, bc, de, hl) novideo
        ld c,a
        ex de,hl
        ld hl,(control_top)
.older: ld a,(hl)
        or a
        jr z,.push
        inc hl
        ld a,(hl)
        inc hl
        ld b,(hl)
        inc hl
        cp e
        jr nz,.older
        ld a,b
        cp d
        jr nz,.older
        ld (control_top),hl
        jr .push
; GOSUB, remembering hl.
entry control_push in(hl) clobbers(af, bc, de, hl) novideo
        ex de,hl
        ld c,0
.push:  ld hl,(control_top)
        ld a,l
        cp low control_stack
        call z,.make_room
        dec hl
        ld (hl),d
        dec hl
        ld (hl),e
        dec hl
        ld (hl),c
        ld (control_top),hl
        ret

.make_room:
        ld a,h
        cp high control_stack
        ret nz
        push de
        push bc
        ld hl,(control_forgotten)
        ld de,control_depth - control_half
        add hl,de
        ld (control_forgotten),hl
        ld de,-most_forgotten
        add hl,de
        jp c,out_of_memory
        ld hl,control_stack
        ld de,control_bottom - 3 * control_half
        ld bc,3 * control_half
        push de
        ldir
        pop hl
        pop bc
        pop de
        ret

; Points hl at the newest loop on counter c, or sets zf at the GOSUB or bottom that comes first.
routine loop_search in(c) out(hl, zf) clobbers(af) novideo
        ld hl,(control_top)
.entry: ld a,(hl)
        or a
        ret z
        cp c
        inc hl
        inc hl
        inc hl
        jr nz,.entry
        dec hl
        dec hl
        dec hl
        or a
        ret

; Ends the newest loop.
routine loop_pop clobbers(hl) novideo
        ld hl,(control_top)
        inc hl
        inc hl
        inc hl
        ld (control_top),hl
        ret

; NEXT: ends the loops inside that on counter a, which is the newest if a is 0, and gives its word.
routine loop_find in(a) out(hl) clobbers(af, c, de) novideo
        or a
        jr nz,.named
        ld hl,(control_top)
        ld a,(hl)
.named: ld c,a
        call loop_search
        ld e,1
        jp z,control_missing
        ld (control_top),hl
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ret

; RETURN: ends the subroutine's loops, and gives its word.
routine control_pop out(hl) clobbers(af, c, de) novideo
        ld c,0
        call loop_search
        call control_is_bottom
        ld e,3
        jp z,control_missing
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld (control_top),hl
        ex de,hl
        ret

routine control_is_bottom in(hl) out(zf) clobbers(af) novideo
        ld a,l
        cp low control_bottom
        ret nz
        ld a,h
        cp high control_bottom
        ret

; Raises error e for a search that stopped at hl, unless what it sought may have been forgotten.
routine control_missing in(hl, e) noreturn
        call control_is_bottom
        jp nz,basic_error
        ld hl,(control_forgotten)
        ld a,h
        or l
        jp z,basic_error
        jp out_of_memory
    endif
