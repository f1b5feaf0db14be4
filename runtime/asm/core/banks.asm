; Switching the banks of a MegaROM. The window is the last `window_size` bytes before C000h.

    if banked
window_start equ 0C000h - window_size

; The bank in the window. It is set before the mapper is, so an interrupt that borrows the window
; in between puts back the right one. The second byte is spare, for reading a pair.
variable bank_current 2

; Shows bank a in the window. An interrupt hook may call it.
routine bank_select in(a) clobbers(af) novideo
        ld (bank_current),a
    if window_size = 2000h
        ld (mapper_at_a000h),a
    else
      if mapper_at_a000h
        add a,a
        ld (mapper_at_8000h),a
        inc a
        ld (mapper_at_a000h),a
      else
        ld (mapper_at_8000h),a
      endif
    endif
        ret

; Called by a stub, which follows the call with a bank and an address. Goes there with every main
; register as it was, having arranged for the present bank to come back on return.
routine bank_call
        exx
        ex af,af'
        pop hl
        ld a,(bank_current)
        push af
        ld de,.back
        push de
.go:    ld a,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        push de
        call bank_select
        ex af,af'
        exx
        ret
.back:  ex af,af'
        pop af
        call bank_select
        ex af,af'
        ret
; The same, never to come back.
entry bank_jump
        exx
        ex af,af'
        pop hl
        jr .go
    endif
