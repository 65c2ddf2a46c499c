<#include "narrow-floats.ftl">
<@vector "BFloat16x8" "BFloat16"/>
