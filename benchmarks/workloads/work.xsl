<?xml version="1.0"?>
<!-- Formats plays, and counts what each speaker says.
     SPDX-License-Identifier: GPL-3.0-or-later -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" encoding="UTF-8"/>
  <xsl:key name="by-speaker" match="SPEECH" use="SPEAKER"/>

  <xsl:template match="/">
    <html><body>
      <table>
        <xsl:for-each select="//SPEECH[generate-id() = generate-id(key('by-speaker', SPEAKER)[1])]">
          <xsl:sort select="count(key('by-speaker', SPEAKER)/LINE)" data-type="number"/>
          <tr>
            <td><xsl:value-of select="SPEAKER"/></td>
            <td><xsl:value-of select="count(key('by-speaker', SPEAKER)/LINE[contains(., 'love')])"/></td>
          </tr>
        </xsl:for-each>
      </table>
      <xsl:apply-templates select="//ACT"/>
    </body></html>
  </xsl:template>

  <xsl:template match="TITLE"><h2><xsl:value-of select="."/></h2></xsl:template>
  <xsl:template match="STAGEDIR"><i><xsl:value-of select="normalize-space()"/></i></xsl:template>

  <xsl:template match="SPEECH">
    <p class="turn-{count(preceding-sibling::SPEECH[SPEAKER = current()/SPEAKER])}">
      <b><xsl:value-of select="translate(SPEAKER, 'AEIOU', 'aeiou')"/></b>
      <xsl:apply-templates select="LINE | STAGEDIR"/>
    </p>
  </xsl:template>

  <xsl:template match="LINE">
    <xsl:if test="position() mod 5 = 0"><small><xsl:value-of select="position()"/></small></xsl:if>
    <xsl:apply-templates/><br/>
  </xsl:template>
</xsl:stylesheet>
