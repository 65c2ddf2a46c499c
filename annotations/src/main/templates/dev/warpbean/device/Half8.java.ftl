<#include "narrow-floats.ftl">
<@vector "Half8" "Half"/>
