package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.streams.ForeignWork;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;

/**
 * What another CUDA library needs to queue its work; see {@link Stream#enqueue}. It serves only
 * until that work's lambda returns.
 */
public final class ForeignCall {
  private final ForeignWork.Loan loan;

  ForeignCall(ForeignWork.Loan loan) {
    this.loan = loan;
  }

  /** The {@code CUstream}, or {@code cudaStream_t}, to queue the work on. */
  public long streamHandle() {
    return loan.stream().handle();
  }

  /** The same for JCuda. JCublas and its kin take {@code new cudaStream_t(call.stream())}. */
  public CUstream stream() {
    return (CUstream) loan.stream().forJCuda();
  }

  /**
   * The device address of the first element.
   *
   * @throws IllegalArgumentException unless the work has declared this array, or another view of
   *     its memory
   */
  public long address(DeviceArray<?> array) {
    return loan.address(array.core);
  }

  /** The same for JCuda. */
  public CUdeviceptr pointer(DeviceArray<?> array) {
    return new CUdeviceptr().withByteOffset(address(array));
  }
}
