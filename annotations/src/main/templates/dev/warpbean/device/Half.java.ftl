<#include "narrow-floats.ftl">
<@number "Half" "HALF" "half" "An IEEE 754 binary16 number, or fp16: 11 significant bits, and up to 65,504."/>
