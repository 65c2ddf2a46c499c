<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN"
    "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!-- Who may import what. -->
<import-control pkg="dev.warpbean" strategyOnMismatch="allowed">
  <disallow pkg="com.sun.source"/>
  <disallow pkg="jcuda"/>
  <subpackage name="processor.internal.frontend">
    <allow pkg="com.sun.source"/>
  </subpackage>
  <subpackage name="runtime.internal.cuda">
    <file name="Native(Driver|Gpus|s)" regex="true">
      <allow pkg="jcuda"/>
    </file>
  </subpackage>
  <subpackage name="conformance">
    <file name="InteropTest">
      <allow pkg="jcuda"/>
    </file>
  </subpackage>
  <subpackage name="maven.internal">
    <disallow pkg="org.apache.maven"/>
  </subpackage>
  <subpackage name="examples">
    <disallow pkg=".*\.internal.*" regex="true"/>
  </subpackage>
  <subpackage name="benchmarks">
    <allow pkg="jcuda"/>
    <disallow pkg=".*\.internal.*" regex="true"/>
  </subpackage>
</import-control>
