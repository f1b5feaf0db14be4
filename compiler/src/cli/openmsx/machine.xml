<?xml version="1.0"?>
<!DOCTYPE msxconfig SYSTEM "msxconfig2.dtd">
<msxconfig>
  <info><manufacturer>msxc</manufacturer><code>MSX1</code><type>MSX</type></info>
  <devices>
    <primary slot="0">
      <ROM id="System"><mem base="0" size="0x8000"/><rom><filename>system.rom</filename></rom></ROM>
    </primary>
    @SLOTS@
    <PPI id="PPI">
      <io base="0xA8" num="4"/>
      <sound><volume>0</volume></sound>
      <keyboard_type>int</keyboard_type>
      <key_ghosting>false</key_ghosting>
    </PPI>
    <VDP id="VDP"><io base="0x98" num="2"/><version>@VDP@</version><vram>16</vram></VDP>
    <PSG id="PSG"><io base="0xA0" num="4"/><sound><volume>0</volume></sound></PSG>
  </devices>
</msxconfig>
