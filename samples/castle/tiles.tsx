<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="castle" tilewidth="16" tileheight="16" tilecount="64" columns="8">
 <image source="tiles.png" width="128" height="128"/>
 <tile id="0">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="1">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="2">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="3">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="4">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="5">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="6">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="7">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="8">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="12">
  <properties>
   <property name="platform" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="13">
  <properties>
   <property name="platform" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="14">
  <properties>
   <property name="ladder" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="15">
  <properties>
   <property name="ladder" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="16" type="spikes">
  <properties>
   <property name="harmful" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="17" type="lava">
  <properties>
   <property name="harmful" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="17" duration="267"/>
   <frame tileid="18" duration="267"/>
  </animation>
 </tile>
 <tile id="19" type="water">
  <properties>
   <property name="harmful" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="19" duration="267"/>
   <frame tileid="20" duration="267"/>
  </animation>
 </tile>
 <tile id="21">
  <animation>
   <frame tileid="21" duration="267"/>
   <frame tileid="22" duration="267"/>
  </animation>
 </tile>
 <tile id="37">
  <animation>
   <frame tileid="37" duration="267"/>
   <frame tileid="38" duration="267"/>
  </animation>
 </tile>
 <tile id="45">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="46" type="gold_door">
  <properties>
   <property name="door" type="bool" value="true"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="47" type="gold_key">
  <properties>
   <property name="treasure" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="48" type="green_door">
  <properties>
   <property name="door" type="bool" value="true"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="49" type="green_key">
  <properties>
   <property name="treasure" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="50" type="red_door">
  <properties>
   <property name="door" type="bool" value="true"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="51" type="red_key">
  <properties>
   <property name="treasure" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="52" type="gem">
  <properties>
   <property name="treasure" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="53" type="heart">
  <properties>
   <property name="treasure" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="55">
  <properties>
   <property name="ladder" type="bool" value="true"/>
   <property name="platform" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="56">
  <properties>
   <property name="ladder" type="bool" value="true"/>
   <property name="platform" type="bool" value="true"/>
  </properties>
 </tile>
</tileset>
