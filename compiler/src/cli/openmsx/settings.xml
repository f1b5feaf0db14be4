<!DOCTYPE settings SYSTEM "settings.dtd">
<settings>
  <settings>
    <setting id="renderer">none</setting>
    <setting id="sound_driver">null</setting>
  </settings>
</settings>
