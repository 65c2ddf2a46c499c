<?xml version="1.0" encoding="UTF-8"?>
<component-set>
  <components>
    <component>
      <role>org.apache.maven.AbstractMavenLifecycleParticipant</role>
      <role-hint>warpbean</role-hint>
      <implementation>dev.warpbean.maven.SetupAdvisor</implementation>
    </component>
  </components>
</component-set>
