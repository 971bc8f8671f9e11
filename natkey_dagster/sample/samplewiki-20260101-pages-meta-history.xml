<?xml version="1.0" encoding="utf-8"?>
<!-- Made up for natkey's demo. None of these places, ships or clubs exists. -->
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>Sample</sitename>
    <dbname>samplewiki</dbname>
    <base>https://example.org/wiki/Main_Page</base>
  </siteinfo>
  <page>
    <title>Tessel Islands</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>101</id>
      <timestamp>2025-01-07T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">The '''Tessel Islands''' are a made-up archipelago.

== Inhabited islands ==
Each island has one main town.
{| class="wikitable sortable"
! Island !! Main town !! Area (km²) !! Population
|-
| [[Ambry]] || [[Ambry Quay]] || 79.7 || {{formatnum:2591}}
|-
| [[Brindle]] || [[Brindlemouth]] || 96.6 || {{formatnum:911}}
|-
| [[Corrow]] || [[Corrow Cross]] || 20.2 || {{formatnum:8899}}
|-
| [[Dunlin]] || [[Dunlin Haven]] || 25.3 || {{formatnum:1070}}
|-
| [[Eskar]] || [[Eskarby]] || 218.6 || {{formatnum:3637}}
|-
| [[Fennick]] || [[Port Fennick]] || 11.9 || {{formatnum:7224}}
|-
| [[Gannet]] || [[Gannetwick]] || 102.1 || {{formatnum:4063}}
|-
| [[Hollin]] || [[Hollin Bay]] || 24.5 || {{formatnum:7075}}
|}</text>
    </revision>
    <revision>
      <id>102</id>
      <timestamp>2025-02-23T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">The '''Tessel Islands''' are a made-up archipelago.

== Inhabited islands ==
Each island has one main town.
{| class="wikitable sortable"
! Island !! Main town !! Area (km²) !! Population
|-
| [[Ambry]] || [[Ambry Quay]] || 79.7 || {{formatnum:2591}}
|-
| [[Brindle]] || [[Brindlemouth]] || 96.6 || {{formatnum:911}}
|-
| [[Corrow]] || [[Corrow Cross]] || 20.2 || {{formatnum:8899}}
|-
| [[Dunlin]] || [[Dunlin Haven]] || 25.3 || {{formatnum:1070}}
|-
| [[Eskar]] || [[Eskarby]] || 218.6 || {{formatnum:3637}}
|-
| [[Fennick]] || [[Port Fennick]] || 11.9 || {{formatnum:7224}}
|-
| [[Gannet]] || [[Gannetwick]] || 102.1 || {{formatnum:4063}}
|-
| [[Hollin]] || [[Hollin Bay]] || 24.5 || {{formatnum:7075}}
|-
| [[Inchby]] || [[Inchby Staithe]] || 17.0 || {{formatnum:2148}}
|-
| [[Jessamy]] || [[Jessamy Town]] || 227.5 || {{formatnum:1133}}
|-
| [[Kestle]] || [[Kestle Pool]] || 139.8 || {{formatnum:6619}}
|}</text>
    </revision>
    <revision>
      <id>103</id>
      <timestamp>2025-04-11T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">The '''Tessel Islands''' are a made-up archipelago.

== Inhabited islands ==
Each island has one main town.
{| class="wikitable sortable"
! Island !! Main town !! Area (km²) !! Population
|-
| [[Ambry]] || [[Ambry Quay]] || 79.7 || {{formatnum:2591}}
|-
| [[Brindle]] || [[Brindlemouth]] || 96.6 || {{formatnum:911}}
|-
| [[Corrow]] || [[Corrow Cross]] || 20.2 || {{formatnum:8899}}
|-
| [[Dunlin]] || [[Dunlin Haven]] || 25.3 || {{formatnum:1070}}
|-
| [[Eskar]] || [[Eskarby]] || 218.6 || {{formatnum:3637}}
|-
| [[Fennick]] || [[Port Fennick]] || 11.9 || {{formatnum:7224}}
|-
| [[Gannet]] || [[Gannetwick]] || 102.1 || {{formatnum:4063}}
|-
| [[Hollin]] || [[Hollin Bay]] || 24.5 || {{formatnum:7075}}
|-
| [[Inchby]] || [[Inchby Staithe]] || 17.0 || {{formatnum:2148}}
|-
| [[Jessamy]] || [[Jessamy Town]] || 227.5 || {{formatnum:1133}}
|-
| [[Kestle]] || [[Kestle Pool]] || 139.8 || {{formatnum:6619}}
|-
| [[Lorne]] || [[Lornegate]] || 14.8 || {{formatnum:3742}}
|-
| [[Marram]] || [[Marram Sands]] || 14.0 || {{formatnum:2301}}
|-
| [[Norrit]] || [[Norrit Hythe]] || 71.6 || {{formatnum:2483}}
|}</text>
    </revision>
    <revision>
      <id>104</id>
      <timestamp>2025-05-28T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Nobody lives here.</text>
    </revision>
    <revision>
      <id>105</id>
      <timestamp>2025-07-14T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">The '''Tessel Islands''' are a made-up archipelago.

== Inhabited islands ==
Each island has one main town.
{| class="wikitable sortable"
! Island !! Main town !! Area (km²) !! Population
|-
| [[Ambry]] || [[Ambry Quay]] || 79.7 || {{formatnum:2591}}
|-
| [[Brindle]] || [[Brindlemouth]] || 96.6 || {{formatnum:911}}
|-
| [[Corrow]] || [[Corrow Cross]] || 20.2 || {{formatnum:8899}}
|-
| [[Dunlin]] || [[Dunlin Haven]] || 25.3 || {{formatnum:1070}}
|-
| [[Eskar]] || [[Eskarby]] || 218.6 || {{formatnum:3637}}
|-
| [[Fennick]] || [[Port Fennick]] || 11.9 || {{formatnum:7224}}
|-
| [[Gannet]] || [[Gannetwick]] || 102.1 || {{formatnum:4063}}
|-
| [[Hollin]] || [[Hollin Bay]] || 24.5 || {{formatnum:7075}}
|-
| [[Inchby]] || [[Inchby Staithe]] || 17.0 || {{formatnum:2148}}
|-
| [[Jessamy]] || [[Jessamy Town]] || 227.5 || {{formatnum:1133}}
|-
| [[Kestle]] || [[Kestle Pool]] || 139.8 || {{formatnum:6619}}
|-
| [[Lorne]] || [[Lornegate]] || 14.8 || {{formatnum:3742}}
|-
| [[Marram]] || [[Marram Sands]] || 14.0 || {{formatnum:2301}}
|-
| [[Norrit]] || [[Norrit Hythe]] || 71.6 || {{formatnum:2483}}
|}</text>
    </revision>
    <revision>
      <id>106</id>
      <timestamp>2025-08-30T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">The '''Tessel Islands''' are a made-up archipelago.

== Inhabited islands ==
Each island has one main town.
{| class="wikitable sortable"
! Island !! Main town !! Area (km²) !! Population
|-
| [[Ambry]] || [[Ambry Quay]] || 79.7 || {{formatnum:2580}}
|-
| [[Brindle]] || [[Brindlemouth]] || 96.6 || {{formatnum:913}}
|-
| [[Corrow]] || [[Corrow Cross]] || 20.2 || {{formatnum:8914}}
|-
| [[Dunlin]] || [[Dunlin Haven]] || 25.3 || {{formatnum:1098}}
|-
| [[Eskar]] || [[Eskarby]] || 218.6 || {{formatnum:3626}}
|-
| [[Fennick]] || [[Port Fennick]] || 11.9 || {{formatnum:7226}}
|-
| [[Gannet]] || [[Gannetwick]] || 102.1 || {{formatnum:4078}}
|-
| [[Hollin]] || [[Hollin Bay]] || 24.5 || {{formatnum:7103}}
|-
| [[Inchby]] || [[Inchby Staithe]] || 17.0 || {{formatnum:2137}}
|-
| [[Jessamy]] || [[Jessamy Town]] || 227.5 || {{formatnum:1135}}
|-
| [[Kestle]] || [[Kestle Pool]] || 139.8 || {{formatnum:6634}}
|-
| [[Lorne]] || [[Lornegate]] || 14.8 || {{formatnum:3770}}
|-
| [[Marram]] || [[Marram Sands]] || 14.0 || {{formatnum:2290}}
|-
| [[Norrit]] || [[Norrit Hythe]] || 71.6 || {{formatnum:2485}}
|}</text>
    </revision>
    <revision>
      <id>107</id>
      <timestamp>2025-10-16T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">The '''Tessel Islands''' are a made-up archipelago.

== Inhabited islands ==
Each island has one main town.
{| class="wikitable sortable"
! Island !! Main town !! Area (km²) !! Population
|-
| [[Jessamy]] || [[Jessamy Town]] || 227.5 || {{formatnum:1135}}
|-
| [[Eskar]] || [[Eskarby]] || 218.6 || {{formatnum:3626}}
|-
| [[Kestle]] || [[Kestle Pool]] || 139.8 || {{formatnum:6634}}
|-
| [[Gannet]] || [[Gannetwick]] || 102.1 || {{formatnum:4078}}
|-
| [[Brindle]] || [[Brindlemouth]] || 96.6 || {{formatnum:913}}
|-
| [[Ambry]] || [[Ambry Quay]] || 79.7 || {{formatnum:2580}}
|-
| [[Norrit]] || [[Norrit Hythe]] || 71.6 || {{formatnum:2485}}
|-
| [[Dunlin]] || [[Dunlin Haven]] || 25.3 || {{formatnum:1098}}
|-
| [[Hollin]] || [[Hollin Bay]] || 24.5 || {{formatnum:7103}}
|-
| [[Corrow]] || [[Corrow Cross]] || 20.2 || {{formatnum:8914}}
|-
| [[Inchby]] || [[Inchby Staithe]] || 17.0 || {{formatnum:2137}}
|-
| [[Lorne]] || [[Lornegate]] || 14.8 || {{formatnum:3770}}
|-
| [[Marram]] || [[Marram Sands]] || 14.0 || {{formatnum:2290}}
|-
| [[Fennick]] || [[Port Fennick]] || 11.9 || {{formatnum:7226}}
|}</text>
    </revision>
  </page>
  <page>
    <title>List of Tessel lighthouses</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>108</id>
      <timestamp>2025-01-09T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Lighthouses mark the channels between the [[Tessel Islands]].

== In service ==
{| class="wikitable sortable"
! Name !! Island !! Built
|-
| [[Adder Point Light]] || [[Inchby]] || 1835
|-
| [[Bell Skerry Light]] || [[Eskar]] || 1891
|-
| [[Cinder Head Light]] || [[Corrow]] || 1833
|-
| [[Drum Rock Light]] || [[Jessamy]] || 1901
|-
| [[Eel Spit Light]] || [[Fennick]] || 1832
|-
| [[Fulmar Ness Light]] || [[Lorne]] || 1828
|-
| [[Grey Stack Light]] || [[Ambry]] || 1899
|}</text>
    </revision>
    <revision>
      <id>109</id>
      <timestamp>2025-02-25T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Lighthouses mark the channels between the [[Tessel Islands]].

== In service ==
{| class="wikitable sortable"
! Name !! Island !! Built
|-
| [[Adder Point Light]] || [[Inchby]] || 1835
|-
| [[Bell Skerry Light]] || [[Eskar]] || 1891
|-
| [[Cinder Head Light]] || [[Corrow]] || 1833
|-
| [[Drum Rock Light]] || [[Jessamy]] || 1901
|-
| [[Eel Spit Light]] || [[Fennick]] || 1832
|-
| [[Fulmar Ness Light]] || [[Lorne]] || 1828
|-
| [[Grey Stack Light]] || [[Ambry]] || 1899
|-
| [[Heron Bar Light]] || [[Hollin]] || 1907
|-
| [[Iron Reef Light]] || [[Gannet]] || 1919
|-
| [[Kelp Bank Light]] || [[Hollin]] || 1894
|}</text>
    </revision>
    <revision>
      <id>110</id>
      <timestamp>2025-04-13T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Lighthouses mark the channels between the [[Tessel Islands]].

== In service ==
{| class="wikitable sortable"
! Name !! Island !! Built
|-
| [[Adder Point Light]] || [[Inchby]] || 1835
|-
| [[Bell Skerry Light]] || [[Eskar]] || 1891
|-
| [[Cinder Head Light]] || [[Corrow]] || 1066
|-
| [[Drum Rock Light]] || [[Jessamy]] || 1901
|-
| [[Eel Spit Light]] || [[Fennick]] || 1832
|-
| [[Fulmar Ness Light]] || [[Lorne]] || 1828
|-
| [[Grey Stack Light]] || [[Ambry]] || 1899
|-
| [[Heron Bar Light]] || [[Hollin]] || 1907
|-
| [[Iron Reef Light]] || [[Gannet]] || 1919
|-
| [[Kelp Bank Light]] || [[Hollin]] || 1894
|}</text>
    </revision>
    <revision>
      <id>111</id>
      <timestamp>2025-05-30T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Lighthouses mark the channels between the [[Tessel Islands]].

== In service ==
{| class="wikitable sortable"
! Name !! Island !! Built
|-
| [[Adder Point Light]] || [[Inchby]] || 1835
|-
| [[Bell Skerry Light]] || [[Eskar]] || 1891
|-
| [[Cinder Head Light]] || [[Corrow]] || 1833
|-
| [[Drum Rock Light]] || [[Jessamy]] || 1901
|-
| [[Eel Spit Light]] || [[Fennick]] || 1832
|-
| [[Fulmar Ness Light]] || [[Lorne]] || 1828
|-
| [[Grey Stack Light]] || [[Ambry]] || 1899
|-
| [[Heron Bar Light]] || [[Hollin]] || 1907
|-
| [[Iron Reef Light]] || [[Gannet]] || 1919
|-
| [[Kelp Bank Light]] || [[Hollin]] || 1894
|}</text>
    </revision>
    <revision>
      <id>112</id>
      <timestamp>2025-07-16T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Lighthouses mark the channels between the [[Tessel Islands]].

== In service ==
{| class="wikitable sortable"
! Name !! Island !! Built !! Height (m)
|-
| [[Adder Point Light]] || [[Inchby]] || 1835 || 47
|-
| [[Bell Skerry Light]] || [[Eskar]] || 1891 || 54
|-
| [[Cinder Head Light]] || [[Corrow]] || 1833 || 48
|-
| [[Drum Rock Light]] || [[Jessamy]] || 1901 || 23
|-
| [[Eel Spit Light]] || [[Fennick]] || 1832 || 46
|-
| [[Fulmar Ness Light]] || [[Lorne]] || 1828 || 47
|-
| [[Grey Stack Light]] || [[Ambry]] || 1899 || 24
|-
| [[Heron Bar Light]] || [[Hollin]] || 1907 || 45
|-
| [[Iron Reef Light]] || [[Gannet]] || 1919 || 31
|-
| [[Kelp Bank Light]] || [[Hollin]] || 1894 || 40
|-
| [[Limpet Ledge Light]] || [[Fennick]] || 1858 || 26
|-
| [[Mussel Scar Light]] || [[Marram]] || 1843 || 55
|}</text>
    </revision>
    <revision>
      <id>113</id>
      <timestamp>2025-09-01T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Lighthouses mark the channels between the [[Tessel Islands]].

== In service ==
{| class="wikitable sortable"
! Name !! Island !! Built !! Height (m)
|-
| [[Adder Point Light]] || [[Inchby]] || 1835 || 47
|-
| [[Bell Skerry Light]] || [[Eskar]] || 1891 || 54
|-
| [[Cinder Head Light]] || [[Corrow]] || 1833 || 48
|-
| [[Drum Rock Light]] || [[Jessamy]] || 1901 || 23
|-
| [[Eel Spit Light]] || [[Fennick]] || 1832 || 46
|-
| [[Fulmar Ness Light]] || [[Lorne]] || 1828 || 47
|-
| [[Grey Stack Light]] || [[Ambry]] || 1899 || 24
|-
| [[Heron Bar Light]] || [[Hollin]] || 1907 || 45
|-
| [[Iron Reef Light]] || [[Gannet]] || 1919 || 31
|-
| [[Kelp Bank Light]] || [[Hollin]] || 1894 || 40
|-
| [[Limpet Ledge Light]] || [[Fennick]] || 1858 || 26
|-
| [[Mussel Scar Light]] || [[Marram]] || 1843 || 55
|-
| [[Needle Crag Light]] || [[Marram]] || 1851 || 16
|-
| [[Otter Holm Light]] || [[Jessamy]] || 1858 || 44
|}</text>
    </revision>
  </page>
  <page>
    <title>Ferries of the Tessel Islands</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>114</id>
      <timestamp>2025-01-11T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Three companies run the ferries.

== Fleet ==
{| class="wikitable sortable"
! Launched !! Ship !! Operator !! Builder !! Seats
|-
| 1990 || ''[[MV Dipper]]'' || [[Blue Funnel Packet]] || [[Eskarby Yard]] || 100
|-
| 1992 || ''[[MV Harrier]]'' || [[Blue Funnel Packet]] || [[Hythe Marine]] || 90
|-
| 1993 || ''[[MV Godwit]]'' || [[Blue Funnel Packet]] || [[Lornegate Slipways]] || 230
|-
| 1995 || ''[[MV Bittern]]'' || [[Skerry Line]] || [[Lornegate Slipways]] || 380
|-
| 2007 || ''[[MV Ibis]]'' || [[Skerry Line]] || [[Hythe Marine]] || 420
|-
| 2008 || ''[[MV Eider]]'' || [[Skerry Line]] || [[Hythe Marine]] || 270
|-
| 2009 || ''[[MV Curlew]]'' || [[Blue Funnel Packet]] || [[Lornegate Slipways]] || 150
|-
| 2016 || ''[[MV Avocet]]'' || [[Blue Funnel Packet]] || [[Eskarby Yard]] || 240
|-
| 2019 || ''[[MV Firecrest]]'' || [[Skerry Line]] || [[Eskarby Yard]] || 430
|}</text>
    </revision>
    <revision>
      <id>115</id>
      <timestamp>2025-02-27T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Three companies run the ferries.

== Fleet ==
{| class="wikitable sortable"
! Launched !! Ship !! Operator !! Builder !! Seats
|-
| 1989 || ''[[MV Kittiwake]]'' || [[Skerry Line]] || [[Eskarby Yard]] || 350
|-
| 1990 || ''[[MV Dipper]]'' || [[Blue Funnel Packet]] || [[Eskarby Yard]] || 100
|-
| 1992 || ''[[MV Harrier]]'' || [[Blue Funnel Packet]] || [[Hythe Marine]] || 90
|-
| 1993 || ''[[MV Godwit]]'' || [[Blue Funnel Packet]] || [[Lornegate Slipways]] || 230
|-
| 1995 || ''[[MV Bittern]]'' || [[Skerry Line]] || [[Lornegate Slipways]] || 380
|-
| 1995 || ''[[MV Lapwing]]'' || [[Blue Funnel Packet]] || [[Lornegate Slipways]] || 370
|-
| 2006 || ''[[MV Jackdaw]]'' || [[Skerry Line]] || [[Eskarby Yard]] || 300
|-
| 2007 || ''[[MV Ibis]]'' || [[Skerry Line]] || [[Hythe Marine]] || 420
|-
| 2008 || ''[[MV Eider]]'' || [[Skerry Line]] || [[Hythe Marine]] || 270
|-
| 2009 || ''[[MV Curlew]]'' || [[Blue Funnel Packet]] || [[Lornegate Slipways]] || 150
|-
| 2016 || ''[[MV Avocet]]'' || [[Blue Funnel Packet]] || [[Eskarby Yard]] || 240
|-
| 2019 || ''[[MV Firecrest]]'' || [[Skerry Line]] || [[Eskarby Yard]] || 430
|}</text>
    </revision>
    <revision>
      <id>116</id>
      <timestamp>2025-04-15T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Three companies run the ferries.

== Fleet ==
{| class="wikitable sortable"
! Launched !! Ship !! Operator !! Builder !! Seats
|-
| 1989 || ''[[MV Kittiwake]]'' || [[Skerry Line]] || [[Eskarby Yard]] || 350
|-
| 1990 || ''[[MV Dipper]]'' || [[Blue Funnel Packet]] || [[Eskarby Yard]] || 100
|-
| 1992 || ''[[MV Harrier]]'' || [[Blue Funnel Packet]] || [[Hythe Marine]] || 90
|-
| 1993 || ''[[MV Godwit]]'' || [[Blue Funnel Packet]] || [[Lornegate Slipways]] || 230
|-
| 1995 || ''[[MV Bittern]]'' || [[Skerry Line]] || [[Lornegate Slipways]] || 380
|-
| 1995 || ''[[MV Lapwing]]'' || [[Blue Funnel Packet]] || [[Lornegate Slipways]] || 370
|-
| 2006 || ''[[MV Jackdaw]]'' || [[Skerry Line]] || [[Eskarby Yard]] || 300
|-
| 2007 || ''[[MV Ibis]]'' || [[Skerry Line]] || [[Hythe Marine]] || 420
|-
| 2008 || ''[[MV Eider]]'' || [[Skerry Line]] || [[Hythe Marine]] || 270
|-
| 2009 || ''[[MV Curlew]]'' || [[Blue Funnel Packet]] || [[Lornegate Slipways]] || 150
|-
| 2019 || ''[[MV Firecrest]]'' || [[Skerry Line]] || [[Eskarby Yard]] || 430
|}</text>
    </revision>
    <revision>
      <id>117</id>
      <timestamp>2025-06-01T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Three companies run the ferries.

== Fleet ==
{| class="wikitable sortable"
! Launched !! Ship !! Operator !! Builder !! Seats
|-
| 1989 || ''[[MV Kittiwake]]'' || [[Skerry Line]] || [[Eskarby Yard]] || 350
|-
| 1990 || ''[[MV Dipper]]'' || [[Blue Funnel Packet]] || [[Eskarby Yard]] || 100
|-
| 1992 || ''[[MV Harrier]]'' || [[Blue Funnel Packet]] || [[Hythe Marine]] || 90
|-
| 1993 || ''[[MV Godwit]]'' || [[Blue Funnel Packet]] || [[Lornegate Slipways]] || 230
|-
| 1995 || ''[[MV Bittern]]'' || [[Skerry Line]] || [[Lornegate Slipways]] || 380
|-
| 1995 || ''[[MV Lapwing]]'' || [[Blue Funnel Packet]] || [[Lornegate Slipways]] || 370
|-
| 2006 || ''[[MV Jackdaw]]'' || [[Skerry Line]] || [[Eskarby Yard]] || 300
|-
| 2006 || ''[[MV Merlin]]'' || [[Tessel Ferries]] || [[Lornegate Slipways]] || 140
|-
| 2007 || ''[[MV Ibis]]'' || [[Skerry Line]] || [[Hythe Marine]] || 420
|-
| 2008 || ''[[MV Eider]]'' || [[Skerry Line]] || [[Hythe Marine]] || 270
|-
| 2009 || ''[[MV Curlew]]'' || [[Blue Funnel Packet]] || [[Lornegate Slipways]] || 150
|-
| 2013 || ''[[MV Nightjar]]'' || [[Skerry Line]] || [[Lornegate Slipways]] || 310
|-
| 2019 || ''[[MV Firecrest]]'' || [[Skerry Line]] || [[Eskarby Yard]] || 430
|}</text>
    </revision>
  </page>
  <page>
    <title>Tessel League</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>118</id>
      <timestamp>2025-01-13T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Eight clubs play in the '''Tessel League'''.

== Standings ==
{| class="wikitable sortable"
! Pos !! Team !! Pld !! W !! D !! L !! Pts
|-
| 1 || [[Gannetwick Albion]] || 2 || 2 || 0 || 0 || 6
|-
| 2 || [[Port Fennick Wanderers]] || 2 || 1 || 1 || 0 || 4
|-
| 3 || [[Brindlemouth United]] || 2 || 1 || 0 || 1 || 3
|-
| 4 || [[Eskarby Rangers]] || 2 || 1 || 0 || 1 || 3
|-
| 5 || [[Ambry Quay Rovers]] || 2 || 0 || 2 || 0 || 2
|-
| 6 || [[Corrow Cross Athletic]] || 2 || 0 || 2 || 0 || 2
|-
| 7 || [[Hollin Bay City]] || 2 || 0 || 1 || 1 || 1
|-
| 8 || [[Dunlin Haven Town]] || 2 || 0 || 0 || 2 || 0
|}

== Cup finals ==
{| class="wikitable sortable"
! Year !! Winner !! Score !! Venue
|-
| 2015 || [[Hollin Bay City]] || 2–0 || [[Brindlemouth]]
|-
| 2016 || [[Gannetwick Albion]] || 4–1 || [[Ambry Quay]]
|-
| 2017 || [[Gannetwick Albion]] || 4–1 || [[Corrow Cross]]
|-
| 2018 || [[Gannetwick Albion]] || 3–1 || [[Ambry Quay]]
|-
| 2019 || [[Corrow Cross Athletic]] || 2–0 || [[Ambry Quay]]
|-
| 2020 || [[Dunlin Haven Town]] || 4–0 || [[Ambry Quay]]
|-
| 2021 || [[Hollin Bay City]] || 4–0 || [[Brindlemouth]]
|-
| 2022 || [[Eskarby Rangers]] || 2–0 || [[Brindlemouth]]
|-
| 2023 || [[Port Fennick Wanderers]] || 4–1 || [[Ambry Quay]]
|}</text>
    </revision>
    <revision>
      <id>119</id>
      <timestamp>2025-03-01T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Eight clubs play in the '''Tessel League'''.

== Standings ==
{| class="wikitable sortable"
! Pos !! Team !! Pld !! W !! D !! L !! Pts
|-
| 1 || [[Port Fennick Wanderers]] || 5 || 3 || 2 || 0 || 11
|-
| 2 || [[Gannetwick Albion]] || 5 || 3 || 1 || 1 || 10
|-
| 3 || [[Brindlemouth United]] || 5 || 3 || 0 || 2 || 9
|-
| 4 || [[Ambry Quay Rovers]] || 5 || 1 || 4 || 0 || 7
|-
| 5 || [[Corrow Cross Athletic]] || 5 || 1 || 3 || 1 || 6
|-
| 6 || [[Eskarby Rangers]] || 5 || 2 || 0 || 3 || 6
|-
| 7 || [[Hollin Bay City]] || 5 || 0 || 3 || 2 || 3
|-
| 8 || [[Dunlin Haven Town]] || 5 || 0 || 1 || 4 || 1
|}

== Cup finals ==
{| class="wikitable sortable"
! Year !! Winner !! Score !! Venue
|-
| 2015 || [[Hollin Bay City]] || 2–0 || [[Brindlemouth]]
|-
| 2016 || [[Gannetwick Albion]] || 4–1 || [[Ambry Quay]]
|-
| 2017 || [[Gannetwick Albion]] || 4–1 || [[Corrow Cross]]
|-
| 2018 || [[Gannetwick Albion]] || 3–1 || [[Ambry Quay]]
|-
| 2019 || [[Corrow Cross Athletic]] || 2–0 || [[Ambry Quay]]
|-
| 2020 || [[Dunlin Haven Town]] || 4–0 || [[Ambry Quay]]
|-
| 2021 || [[Hollin Bay City]] || 4–0 || [[Brindlemouth]]
|-
| 2022 || [[Eskarby Rangers]] || 2–0 || [[Brindlemouth]]
|-
| 2023 || [[Port Fennick Wanderers]] || 4–1 || [[Ambry Quay]]
|}</text>
    </revision>
    <revision>
      <id>120</id>
      <timestamp>2025-04-17T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Eight clubs play in the '''Tessel League'''.

== Standings ==
{| class="wikitable sortable"
! Pos !! Team !! Pld !! W !! D !! L !! Pts
|-
| 1 || [[Port Fennick Wanderers]] || 9 || 5 || 3 || 1 || 18
|-
| 2 || [[Gannetwick Albion]] || 9 || 5 || 2 || 2 || 17
|-
| 3 || [[Ambry Quay Rovers]] || 9 || 4 || 4 || 1 || 16
|-
| 4 || [[Brindlemouth United]] || 9 || 4 || 1 || 4 || 13
|-
| 5 || [[Eskarby Rangers]] || 9 || 4 || 1 || 4 || 13
|-
| 6 || [[Corrow Cross Athletic]] || 9 || 2 || 4 || 3 || 10
|-
| 7 || [[Hollin Bay City]] || 9 || 2 || 4 || 3 || 10
|-
| 8 || [[Dunlin Haven Town]] || 9 || 0 || 1 || 8 || 1
|}

== Cup finals ==
{| class="wikitable sortable"
! Year !! Winner !! Score !! Venue
|-
| 2015 || [[Hollin Bay City]] || 2–0 || [[Brindlemouth]]
|-
| 2016 || [[Gannetwick Albion]] || 4–1 || [[Ambry Quay]]
|-
| 2017 || [[Gannetwick Albion]] || 4–1 || [[Corrow Cross]]
|-
| 2018 || [[Gannetwick Albion]] || 3–1 || [[Ambry Quay]]
|-
| 2019 || [[Corrow Cross Athletic]] || 2–0 || [[Ambry Quay]]
|-
| 2020 || [[Dunlin Haven Town]] || 4–0 || [[Ambry Quay]]
|-
| 2021 || [[Hollin Bay City]] || 4–0 || [[Brindlemouth]]
|-
| 2022 || [[Eskarby Rangers]] || 2–0 || [[Brindlemouth]]
|-
| 2023 || [[Port Fennick Wanderers]] || 4–1 || [[Ambry Quay]]
|-
| 2024 || [[Ambry Quay Rovers]] || 3–1 || [[Brindlemouth]]
|}</text>
    </revision>
    <revision>
      <id>121</id>
      <timestamp>2025-06-03T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">Eight clubs play in the '''Tessel League'''.

== Standings ==
{| class="wikitable sortable"
! Pos !! Team !! Pld !! W !! D !! L !! Pts
|-
| 1 || [[Brindlemouth United]] || 14 || 7 || 3 || 4 || 24
|-
| 2 || [[Ambry Quay Rovers]] || 14 || 5 || 6 || 3 || 21
|-
| 3 || [[Port Fennick Wanderers]] || 14 || 5 || 6 || 3 || 21
|-
| 4 || [[Gannetwick Albion]] || 14 || 5 || 6 || 3 || 21
|-
| 5 || [[Eskarby Rangers]] || 14 || 5 || 4 || 5 || 19
|-
| 6 || [[Hollin Bay City]] || 14 || 4 || 5 || 5 || 17
|-
| 7 || [[Corrow Cross Athletic]] || 14 || 3 || 7 || 4 || 16
|-
| 8 || [[Dunlin Haven Town]] || 14 || 2 || 3 || 9 || 9
|}

== Cup finals ==
{| class="wikitable sortable"
! Year !! Winner !! Score !! Venue
|-
| 2015 || [[Hollin Bay City]] || 2–0 || [[Brindlemouth]]
|-
| 2016 || [[Gannetwick Albion]] || 4–1 || [[Ambry Quay]]
|-
| 2017 || [[Gannetwick Albion]] || 4–1 || [[Corrow Cross]]
|-
| 2018 || [[Gannetwick Albion]] || 3–1 || [[Ambry Quay]]
|-
| 2019 || [[Corrow Cross Athletic]] || 2–0 || [[Ambry Quay]]
|-
| 2020 || [[Dunlin Haven Town]] || 4–0 || [[Ambry Quay]]
|-
| 2021 || [[Hollin Bay City]] || 4–0 || [[Brindlemouth]]
|-
| 2022 || [[Eskarby Rangers]] || 2–0 || [[Brindlemouth]]
|-
| 2023 || [[Port Fennick Wanderers]] || 4–1 || [[Ambry Quay]]
|-
| 2024 || [[Ambry Quay Rovers]] || 3–1 || [[Brindlemouth]]
|-
| 2025 || [[Gannetwick Albion]] || 3–0 || [[Brindlemouth]]
|}</text>
    </revision>
  </page>
  <page>
    <title>Harbour Watch</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>122</id>
      <timestamp>2025-01-15T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''''Harbour Watch''''' is a television series filmed in [[Lornegate]].

== Seasons ==
{| class="wikitable sortable"
! Season !! Episodes !! First aired !! Viewers (millions)
|-
| Season 1 || 10 || 2 March 2019 || 0.25
|-
| Season 2 || 8 || 15 March 2020 || 0.28
|-
| Season 3 || 8 || 4 March 2021 || 0.60
|}</text>
    </revision>
    <revision>
      <id>123</id>
      <timestamp>2025-03-03T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''''Harbour Watch''''' is a television series filmed in [[Lornegate]].

== Seasons ==
{| class="wikitable sortable"
! Season !! Episodes !! First aired !! Viewers (millions)
|-
| Season 1 || 10 || 2 March 2019 || 0.25
|-
| Season 2 || 8 || 15 March 2020 || 0.28
|-
| Season 3 || 8 || 4 March 2021 || 0.60
|-
| Season 4 || 8 || 12 March 2022 || 0.25
|}</text>
    </revision>
    <revision>
      <id>124</id>
      <timestamp>2025-04-19T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''''Harbour Watch''''' is a television series filmed in [[Lornegate]].

== Seasons ==
{| class="wikitable sortable"
! Season !! Episodes !! First aired !! Viewers (millions)
|-
| Season 1 || 10 || 2 March 2019 || 0.25
|-
| Season 2 || 8 || 15 March 2020 || 0.28
|-
| Season 3 || 8 || 4 March 2021 || 0.60
|-
| Season 4 || 8 || 12 March 2022 || 0.25
|-
| Season 5 || 8 || 20 April 2023 || 0.30
|-
| Season 6 || 10 || 12 April 2024 || 0.53
|}</text>
    </revision>
  </page>
  <page>
    <title>Tessel Regatta</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>125</id>
      <timestamp>2025-01-17T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">{| style="float:right"
| [[File:Regatta.jpg|200px]]
| [[File:Harbour.jpg|200px]]
|}
The regatta has three classes.

== Winners ==
{| class="wikitable sortable"
! Year !! Class !! Winning town !! Entries
|-
| 2022 || Dinghy || [[Ambry Quay]] || 11
|-
| 2022 || Keelboat || [[Dunlin Haven]] || 11
|-
| 2022 || Catamaran || [[Dunlin Haven]] || 10
|-
| 2023 || Dinghy || [[Ambry Quay]] || 9
|-
| 2023 || Keelboat || [[Ambry Quay]] || 13
|-
| 2023 || Catamaran || [[Corrow Cross]] || 13
|}</text>
    </revision>
    <revision>
      <id>126</id>
      <timestamp>2025-03-05T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">{| style="float:right"
| [[File:Regatta.jpg|200px]]
| [[File:Harbour.jpg|200px]]
|}
The regatta has three classes.

== Winners ==
{| class="wikitable sortable"
! Year !! Class !! Winning town !! Entries
|-
| 2022 || Dinghy || [[Ambry Quay]] || 11
|-
| 2022 || Keelboat || [[Dunlin Haven]] || 11
|-
| 2022 || Catamaran || [[Dunlin Haven]] || 10
|-
| 2023 || Dinghy || [[Ambry Quay]] || 9
|-
| 2023 || Keelboat || [[Ambry Quay]] || 13
|-
| 2023 || Catamaran || [[Corrow Cross]] || 13
|-
| 2024 || Dinghy || [[Corrow Cross]] || 11
|-
| 2024 || Keelboat || [[Brindlemouth]] || 12
|-
| 2024 || Catamaran || [[Ambry Quay]] || 9
|}</text>
    </revision>
    <revision>
      <id>127</id>
      <timestamp>2025-04-21T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">{| style="float:right"
| [[File:Regatta.jpg|200px]]
| [[File:Harbour.jpg|200px]]
|}
The regatta has three classes.

== Winners ==
{| class="wikitable sortable"
! Year !! Class !! Winning town !! Entries
|-
| 2022 || Dinghy || [[Ambry Quay]] || 11
|-
| 2022 || Keelboat || [[Dunlin Haven]] || 11
|-
| 2022 || Catamaran || [[Dunlin Haven]] || 10
|-
| 2023 || Dinghy || [[Ambry Quay]] || 9
|-
| 2023 || Keelboat || [[Ambry Quay]] || 13
|-
| 2023 || Catamaran || [[Corrow Cross]] || 13
|-
| 2024 || Dinghy || [[Corrow Cross]] || 11
|-
| 2024 || Keelboat || [[Brindlemouth]] || 12
|-
| 2024 || Catamaran || [[Ambry Quay]] || 9
|-
| 2025 || Dinghy || [[Eskarby]] || 10
|-
| 2025 || Keelboat || [[Brindlemouth]] || 13
|-
| 2025 || Catamaran || [[Eskarby]] || 8
|}</text>
    </revision>
  </page>
  <page>
    <title>Ambry</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>128</id>
      <timestamp>2025-01-19T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Ambry''' is an island of the Outer Tessel group. The main town of Ambry is [[Ambry Quay]].

Ambry covers 79.7 square kilometres and has a population of 2591. [[Grey Stack Light]] stands on Ambry. Grey Stack Light was built in 1899 and is 24 metres tall.

== Crossings ==
{| class="wikitable sortable"
! Ferry !! Service !! Minutes
|-
| [[MV Nightjar]] || Weekly || 50
|-
| [[MV Godwit]] || Weekly || 50
|-
| [[MV Merlin]] || Weekly || 60
|-
| [[MV Avocet]] || Daily || 60
|-
| [[MV Eider]] || Daily || 40
|}</text>
    </revision>
  </page>
  <page>
    <title>Brindle</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>129</id>
      <timestamp>2025-01-21T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Brindle''' is an island of the Inner Tessel group. The main town of Brindle is [[Brindlemouth]].

Brindle covers 96.6 square kilometres and has a population of 911.

== Crossings ==
{| class="wikitable sortable"
! Ferry !! Service !! Minutes
|-
| [[MV Curlew]] || Weekly || 80
|-
| [[MV Jackdaw]] || Weekly || 50
|-
| [[MV Bittern]] || Weekly || 80
|-
| [[MV Eider]] || Daily || 20
|-
| [[MV Lapwing]] || Weekly || 20
|}</text>
    </revision>
  </page>
  <page>
    <title>Corrow</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>130</id>
      <timestamp>2025-01-23T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Corrow''' is an island of the North Tessel group. The main town of Corrow is [[Corrow Cross]].

Corrow covers 20.2 square kilometres and has a population of 8899. [[Cinder Head Light]] stands on Corrow. Cinder Head Light was built in 1833 and is 48 metres tall.

== Crossings ==
{| class="wikitable sortable"
! Ferry !! Service !! Minutes
|-
| [[MV Nightjar]] || Daily || 70
|-
| [[MV Avocet]] || Weekly || 40
|-
| [[MV Bittern]] || Daily || 60
|-
| [[MV Lapwing]] || Daily || 60
|-
| [[MV Firecrest]] || Daily || 50
|}</text>
    </revision>
  </page>
  <page>
    <title>Dunlin</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>131</id>
      <timestamp>2025-01-25T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Dunlin''' is an island of the Outer Tessel group. The main town of Dunlin is [[Dunlin Haven]].

Dunlin covers 25.3 square kilometres and has a population of 1070.</text>
    </revision>
  </page>
  <page>
    <title>Eskar</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>132</id>
      <timestamp>2025-01-27T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Eskar''' is an island of the Inner Tessel group. The main town of Eskar is [[Eskarby]].

Eskar covers 218.6 square kilometres and has a population of 3637. [[Bell Skerry Light]] stands on Eskar. Bell Skerry Light was built in 1891 and is 54 metres tall.</text>
    </revision>
  </page>
  <page>
    <title>Fennick</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <id>133</id>
      <timestamp>2025-01-29T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Fennick''' is an island of the North Tessel group. The main town of Fennick is [[Port Fennick]].

Fennick covers 11.9 square kilometres and has a population of 7224. [[Eel Spit Light]] stands on Fennick. Eel Spit Light was built in 1832 and is 46 metres tall. [[Limpet Ledge Light]] stands on Fennick. Limpet Ledge Light was built in 1858 and is 26 metres tall.</text>
    </revision>
  </page>
  <page>
    <title>Gannet</title>
    <ns>0</ns>
    <id>13</id>
    <revision>
      <id>134</id>
      <timestamp>2025-01-31T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Gannet''' is an island of the Outer Tessel group. The main town of Gannet is [[Gannetwick]].

Gannet covers 102.1 square kilometres and has a population of 4063. [[Iron Reef Light]] stands on Gannet. Iron Reef Light was built in 1919 and is 31 metres tall.</text>
    </revision>
  </page>
  <page>
    <title>Hollin</title>
    <ns>0</ns>
    <id>14</id>
    <revision>
      <id>135</id>
      <timestamp>2025-02-02T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Hollin''' is an island of the Inner Tessel group. The main town of Hollin is [[Hollin Bay]].

Hollin covers 24.5 square kilometres and has a population of 7075. [[Heron Bar Light]] stands on Hollin. Heron Bar Light was built in 1907 and is 45 metres tall. [[Kelp Bank Light]] stands on Hollin. Kelp Bank Light was built in 1894 and is 40 metres tall.</text>
    </revision>
  </page>
  <page>
    <title>Inchby</title>
    <ns>0</ns>
    <id>15</id>
    <revision>
      <id>136</id>
      <timestamp>2025-02-04T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Inchby''' is an island of the North Tessel group. The main town of Inchby is [[Inchby Staithe]].

Inchby covers 17.0 square kilometres and has a population of 2148. [[Adder Point Light]] stands on Inchby. Adder Point Light was built in 1835 and is 47 metres tall.</text>
    </revision>
  </page>
  <page>
    <title>Jessamy</title>
    <ns>0</ns>
    <id>16</id>
    <revision>
      <id>137</id>
      <timestamp>2025-02-06T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Jessamy''' is an island of the Outer Tessel group. The main town of Jessamy is [[Jessamy Town]].

Jessamy covers 227.5 square kilometres and has a population of 1133. [[Drum Rock Light]] stands on Jessamy. Drum Rock Light was built in 1901 and is 23 metres tall. [[Otter Holm Light]] stands on Jessamy. Otter Holm Light was built in 1858 and is 44 metres tall.</text>
    </revision>
  </page>
  <page>
    <title>Kestle</title>
    <ns>0</ns>
    <id>17</id>
    <revision>
      <id>138</id>
      <timestamp>2025-02-08T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Kestle''' is an island of the Inner Tessel group. The main town of Kestle is [[Kestle Pool]].

Kestle covers 139.8 square kilometres and has a population of 6619.</text>
    </revision>
  </page>
  <page>
    <title>Lorne</title>
    <ns>0</ns>
    <id>18</id>
    <revision>
      <id>139</id>
      <timestamp>2025-02-10T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Lorne''' is an island of the North Tessel group. The main town of Lorne is [[Lornegate]].

Lorne covers 14.8 square kilometres and has a population of 3742. [[Fulmar Ness Light]] stands on Lorne. Fulmar Ness Light was built in 1828 and is 47 metres tall.</text>
    </revision>
  </page>
  <page>
    <title>Marram</title>
    <ns>0</ns>
    <id>19</id>
    <revision>
      <id>140</id>
      <timestamp>2025-02-12T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Marram''' is an island of the Outer Tessel group. The main town of Marram is [[Marram Sands]].

Marram covers 14.0 square kilometres and has a population of 2301. [[Mussel Scar Light]] stands on Marram. Mussel Scar Light was built in 1843 and is 55 metres tall. [[Needle Crag Light]] stands on Marram. Needle Crag Light was built in 1851 and is 16 metres tall.</text>
    </revision>
  </page>
  <page>
    <title>Norrit</title>
    <ns>0</ns>
    <id>20</id>
    <revision>
      <id>141</id>
      <timestamp>2025-02-14T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Norrit''' is an island of the Inner Tessel group. The main town of Norrit is [[Norrit Hythe]].

Norrit covers 71.6 square kilometres and has a population of 2483.</text>
    </revision>
  </page>
  <page>
    <title>Tessel Ferries</title>
    <ns>0</ns>
    <id>21</id>
    <revision>
      <id>142</id>
      <timestamp>2025-02-16T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Tessel Ferries''' is a ferry company.

Tessel Ferries operates [[MV Merlin]]. MV Merlin was built by Lornegate Slipways and launched in 2006.</text>
    </revision>
  </page>
  <page>
    <title>Blue Funnel Packet</title>
    <ns>0</ns>
    <id>22</id>
    <revision>
      <id>143</id>
      <timestamp>2025-02-18T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Blue Funnel Packet''' is a ferry company.

Blue Funnel Packet operates [[MV Avocet]]. MV Avocet was built by Eskarby Yard and launched in 2016. Blue Funnel Packet operates [[MV Curlew]]. MV Curlew was built by Lornegate Slipways and launched in 2009. Blue Funnel Packet operates [[MV Dipper]]. MV Dipper was built by Eskarby Yard and launched in 1990. Blue Funnel Packet operates [[MV Godwit]]. MV Godwit was built by Lornegate Slipways and launched in 1993. Blue Funnel Packet operates [[MV Harrier]]. MV Harrier was built by Hythe Marine and launched in 1992. Blue Funnel Packet operates [[MV Lapwing]]. MV Lapwing was built by Lornegate Slipways and launched in 1995.</text>
    </revision>
  </page>
  <page>
    <title>Skerry Line</title>
    <ns>0</ns>
    <id>23</id>
    <revision>
      <id>144</id>
      <timestamp>2025-02-20T12:00:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''Skerry Line''' is a ferry company.

Skerry Line operates [[MV Bittern]]. MV Bittern was built by Lornegate Slipways and launched in 1995. Skerry Line operates [[MV Eider]]. MV Eider was built by Hythe Marine and launched in 2008. Skerry Line operates [[MV Firecrest]]. MV Firecrest was built by Eskarby Yard and launched in 2019. Skerry Line operates [[MV Ibis]]. MV Ibis was built by Hythe Marine and launched in 2007. Skerry Line operates [[MV Jackdaw]]. MV Jackdaw was built by Eskarby Yard and launched in 2006. Skerry Line operates [[MV Kittiwake]]. MV Kittiwake was built by Eskarby Yard and launched in 1989. Skerry Line operates [[MV Nightjar]]. MV Nightjar was built by Lornegate Slipways and launched in 2013.</text>
    </revision>
  </page>
</mediawiki>
