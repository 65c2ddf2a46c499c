<#include "narrow-floats.ftl">
<@number "BFloat16" "BFLOAT16" "bfloat16" "A bf16 number: 8 significant bits, and the range of a float."/>
