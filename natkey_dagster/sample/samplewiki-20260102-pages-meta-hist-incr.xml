<?xml version="1.0" encoding="utf-8"?>
<!-- Made up for natkey's demo. None of these places, ships or clubs exists. -->
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>Sample</sitename>
    <dbname>samplewiki</dbname>
    <base>https://example.org/wiki/Main_Page</base>
  </siteinfo>
  <page>
    <title>Ferries of the Tessel Islands</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>201</id>
      <timestamp>2026-01-02T09:30:00Z</timestamp>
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
|-
| 2026 || ''[[MV Osprey]]'' || [[Skerry Line]] || [[Hythe Marine]] || 380
|}</text>
    </revision>
  </page>
  <page>
    <title>Harbour Watch</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>202</id>
      <timestamp>2026-01-02T09:30:00Z</timestamp>
      <model>wikitext</model>
      <text xml:space="preserve">'''''Harbour Watch''''' is a television drama filmed in [[Lornegate]].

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
</mediawiki>
