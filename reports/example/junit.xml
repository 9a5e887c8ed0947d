<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="opgauge" tests="51" failures="0" errors="0">
  <testsuite name="opgauge run" tests="3" failures="0" errors="0" skipped="0">
    <testcase classname="opgauge.run" name="the run finished" time="0.000000"/>
    <testcase classname="opgauge.run" name="every backend ran cases" time="0.000000"/>
    <testcase classname="opgauge.run" name="the requirements are met" time="0.000000"/>
  </testsuite>
  <testsuite name="cpu" tests="24" failures="0" errors="0" skipped="0">
    <testcase classname="cpu.aclnnLerps" name="lerps/fp32/1024/weight=0.3" time="0.000003"/>
    <testcase classname="cpu.aclnnLerps" name="lerps/fp32/16384/weight=0.3" time="0.000022"/>
    <testcase classname="cpu.aclnnLerps" name="lerps/fp32/262144/weight=0.3" time="0.000176"/>
    <testcase classname="cpu.aclnnLerps" name="lerps/fp32/4194304/weight=0.3" time="0.002703"/>
    <testcase classname="cpu.aclnnLerps" name="lerps/fp16/1024/weight=0.3" time="0.000003"/>
    <testcase classname="cpu.aclnnLerps" name="lerps/fp16/16384/weight=0.3" time="0.000013"/>
    <testcase classname="cpu.aclnnLerps" name="lerps/fp16/262144/weight=0.3" time="0.000095"/>
    <testcase classname="cpu.aclnnLerps" name="lerps/fp16/4194304/weight=0.3" time="0.001357"/>
    <testcase classname="cpu.aclnnLtTensor" name="lt_tensor/fp32/1024" time="0.000003"/>
    <testcase classname="cpu.aclnnLtTensor" name="lt_tensor/fp32/16384" time="0.000016"/>
    <testcase classname="cpu.aclnnLtTensor" name="lt_tensor/fp32/262144" time="0.000131"/>
    <testcase classname="cpu.aclnnLtTensor" name="lt_tensor/fp32/4194304" time="0.002004"/>
    <testcase classname="cpu.aclnnLtTensor" name="lt_tensor/fp16/1024" time="0.000002"/>
    <testcase classname="cpu.aclnnLtTensor" name="lt_tensor/fp16/16384" time="0.000009"/>
    <testcase classname="cpu.aclnnLtTensor" name="lt_tensor/fp16/262144" time="0.000071"/>
    <testcase classname="cpu.aclnnLtTensor" name="lt_tensor/fp16/4194304" time="0.001137"/>
    <testcase classname="cpu.aclnnSinc" name="sinc/fp32/1024" time="0.000003"/>
    <testcase classname="cpu.aclnnSinc" name="sinc/fp32/16384" time="0.000012"/>
    <testcase classname="cpu.aclnnSinc" name="sinc/fp32/262144" time="0.000117"/>
    <testcase classname="cpu.aclnnSinc" name="sinc/fp32/4194304" time="0.001776"/>
    <testcase classname="cpu.aclnnSinc" name="sinc/fp16/1024" time="0.000002"/>
    <testcase classname="cpu.aclnnSinc" name="sinc/fp16/16384" time="0.000009"/>
    <testcase classname="cpu.aclnnSinc" name="sinc/fp16/262144" time="0.000066"/>
    <testcase classname="cpu.aclnnSinc" name="sinc/fp16/4194304" time="0.000964"/>
  </testsuite>
  <testsuite name="torch" tests="24" failures="0" errors="0" skipped="0">
    <testcase classname="torch.aclnnLerps" name="lerps/fp32/1024/weight=0.3" time="0.000005"/>
    <testcase classname="torch.aclnnLerps" name="lerps/fp32/16384/weight=0.3" time="0.000029"/>
    <testcase classname="torch.aclnnLerps" name="lerps/fp32/262144/weight=0.3" time="0.000225"/>
    <testcase classname="torch.aclnnLerps" name="lerps/fp32/4194304/weight=0.3" time="0.003104"/>
    <testcase classname="torch.aclnnLerps" name="lerps/fp16/1024/weight=0.3" time="0.000005"/>
    <testcase classname="torch.aclnnLerps" name="lerps/fp16/16384/weight=0.3" time="0.000018"/>
    <testcase classname="torch.aclnnLerps" name="lerps/fp16/262144/weight=0.3" time="0.000133"/>
    <testcase classname="torch.aclnnLerps" name="lerps/fp16/4194304/weight=0.3" time="0.001943"/>
    <testcase classname="torch.aclnnLtTensor" name="lt_tensor/fp32/1024" time="0.000004"/>
    <testcase classname="torch.aclnnLtTensor" name="lt_tensor/fp32/16384" time="0.000025"/>
    <testcase classname="torch.aclnnLtTensor" name="lt_tensor/fp32/262144" time="0.000271"/>
    <testcase classname="torch.aclnnLtTensor" name="lt_tensor/fp32/4194304" time="0.005700"/>
    <testcase classname="torch.aclnnLtTensor" name="lt_tensor/fp16/1024" time="0.000004"/>
    <testcase classname="torch.aclnnLtTensor" name="lt_tensor/fp16/16384" time="0.000047"/>
    <testcase classname="torch.aclnnLtTensor" name="lt_tensor/fp16/262144" time="0.000458"/>
    <testcase classname="torch.aclnnLtTensor" name="lt_tensor/fp16/4194304" time="0.010138"/>
    <testcase classname="torch.aclnnSinc" name="sinc/fp32/1024" time="0.000026"/>
    <testcase classname="torch.aclnnSinc" name="sinc/fp32/16384" time="0.000472"/>
    <testcase classname="torch.aclnnSinc" name="sinc/fp32/262144" time="0.003744"/>
    <testcase classname="torch.aclnnSinc" name="sinc/fp32/4194304" time="0.043442"/>
    <testcase classname="torch.aclnnSinc" name="sinc/fp16/1024" time="0.000015"/>
    <testcase classname="torch.aclnnSinc" name="sinc/fp16/16384" time="0.000305"/>
    <testcase classname="torch.aclnnSinc" name="sinc/fp16/262144" time="0.002508"/>
    <testcase classname="torch.aclnnSinc" name="sinc/fp16/4194304" time="0.040568"/>
  </testsuite>
</testsuites>
