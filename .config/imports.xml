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
  <!-- A launch runs forward, so each package sees only those listed before it, and of the public
       package only values. A fully qualified name needs no import and escapes these rules, as does
       a use within one package: the runtime's LayersTest reads the class files for the former. -->
  <subpackage name="runtime.internal">
    <allow class="dev\.warpbean\.runtime\.(Dim3|DeviceInfo|MemoryUsage)" regex="true"/>
    <allow class="dev\.warpbean\.runtime\.(Device|DeviceLost|OutOfDeviceMemory)Exception" regex="true"/>
    <disallow pkg="dev.warpbean.runtime"/>
    <subpackage name="data">
    </subpackage>
    <subpackage name="manifest">
      <allow pkg="dev\.warpbean\.runtime\.internal\.(data|manifest)" regex="true"/>
    </subpackage>
    <subpackage name="backend">
      <allow pkg="dev\.warpbean\.runtime\.internal\.(data|manifest)" regex="true"/>
    </subpackage>
    <subpackage name="jvm">
      <allow pkg="dev\.warpbean\.runtime\.internal\.(data|manifest|backend|jvm)" regex="true"/>
    </subpackage>
    <subpackage name="cuda">
      <allow pkg="dev\.warpbean\.runtime\.internal\.(data|manifest|backend|cuda)" regex="true"/>
      <file name="Native(Driver|Gpus|s)" regex="true">
        <allow pkg="jcuda"/>
      </file>
    </subpackage>
    <subpackage name="streams">
      <allow pkg="dev\.warpbean\.runtime\.internal\.(data|manifest|backend)" regex="true"/>
    </subpackage>
    <subpackage name="launch">
      <allow pkg="dev\.warpbean\.runtime\.internal\.(data|manifest|backend|streams)" regex="true"/>
    </subpackage>
    <subpackage name="patterns">
      <allow pkg="dev\.warpbean\.runtime\.internal\.(data|manifest|backend|streams|launch)" regex="true"/>
    </subpackage>
  </subpackage>
  <subpackage name="runtime">
    <file name="ForeignCall">
      <allow pkg="jcuda"/>
    </file>
  </subpackage>
  <subpackage name="conformance">
    <file name="(Interop|ForeignWork)Test" regex="true">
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
