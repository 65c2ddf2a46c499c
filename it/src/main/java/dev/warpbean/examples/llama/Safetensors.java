package dev.warpbean.examples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.warpbean.runtime.DeviceBFloat16s;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The tensors of a folder's safetensors files. Each file is the length of a header, the header in
 * JSON, and the tensors' bytes, all little-endian.
 */
final class Safetensors implements Llama.Tensors {
  private static final int MOST_HEADER_BYTES = 100_000_000;
  private static final int ELEMENTS_AT_ONCE = 1 << 28;

  private final Path folder;
  private final Map<String, Tensor> tensors = new HashMap<>();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Tensor(Path file, String type, long[] shape, long start, long bytes) {}

  Safetensors(Path folder) throws IOException {
    this.folder = folder;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.safetensors")) {
      for (Path file : files) {
        try (FileChannel channel = FileChannel.open(file)) {
          readHeader(file, channel);
        } catch (JsonParseException | IllegalStateException e) {
          throw new IOException(file + " is damaged: " + e.getMessage(), e);
        }
      }
    }
  }

  private void readHeader(Path file, FileChannel channel) throws IOException {
    long length = channel.size() < Long.BYTES ? -1 : bytes(channel, 0, Long.BYTES).getLong();
    if (length < 0 || length > Math.min(MOST_HEADER_BYTES, channel.size() - Long.BYTES)) {
      throw new IOException(file + " is cut short, or is not a safetensors file.");
    }
    long data = Long.BYTES + length;
    Gson gson = new Gson();
    var header =
        JsonParser.parseString(UTF_8.decode(bytes(channel, Long.BYTES, length)).toString())
            .getAsJsonObject();
    header.remove("__metadata__");
    for (String name : header.keySet()) {
      var entry = header.get(name).getAsJsonObject();
      long[] range = gson.fromJson(entry.get("data_offsets"), long[].class);
      if (range == null
          || range.length != 2
          || range[0] < 0
          || range[1] < range[0]
          || range[1] > channel.size() - data) {
        throw new IOException(
            file + " is cut short or damaged: " + name + " does not lie inside it.");
      }
      String type = gson.fromJson(entry.get("dtype"), String.class);
      tensors.put(
          name,
          new Tensor(
              file,
              type,
              gson.fromJson(entry.get("shape"), long[].class),
              data + range[0],
              range[1] - range[0]));
    }
  }

  @Override
  public void copy(String name, DeviceBFloat16s target) throws IOException {
    Tensor tensor = tensors.get(name);
    if (tensor == null) {
      throw new IOException("No safetensors file in " + folder + " has " + name + ".");
    } else if (!"BF16".equals(tensor.type)
        || !Arrays.equals(tensor.shape, target.shape())
        || tensor.bytes != target.length() * Short.BYTES) {
      throw new IOException(
          name
              + " in "
              + tensor.file
              + " is "
              + tensor.bytes
              + " bytes of "
              + tensor.type
              + " "
              + Arrays.toString(tensor.shape)
              + ", and the model needs BF16 "
              + Arrays.toString(target.shape())
              + ".");
    }
    DeviceBFloat16s flat = target.reshape(target.length());
    try (FileChannel channel = FileChannel.open(tensor.file)) {
      for (long first = 0; first < flat.length(); first += ELEMENTS_AT_ONCE) {
        DeviceBFloat16s part = flat.slice(first, Math.min(first + ELEMENTS_AT_ONCE, flat.length()));
        part.copyFrom(
            bytes(channel, tensor.start + first * Short.BYTES, part.length() * Short.BYTES));
      }
    }
  }

  private static ByteBuffer bytes(FileChannel channel, long start, long length) throws IOException {
    return channel.map(FileChannel.MapMode.READ_ONLY, start, length).order(ByteOrder.LITTLE_ENDIAN);
  }
}
