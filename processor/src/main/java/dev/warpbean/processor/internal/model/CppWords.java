package dev.warpbean.processor.internal.model;

import java.util.Set;
import java.util.regex.Pattern;

/** The names that generated C++ cannot give to anything of the user's. */
public final class CppWords {
  /** Keywords, the lower-case macros of CUDA's headers, and what generated code itself uses. */
  private static final Set<String> RESERVED =
      Set.of(
          """
          alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
          char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
          constinit continue decltype default delete do double dynamic_cast else enum explicit export
          extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
          nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
          return short signed sizeof static static_assert static_cast struct switch template this
          thread_local throw true try typedef typeid typename typeof union unsigned using virtual void
          volatile wchar_t while xor xor_eq
          alloca assert assert_perror be16toh be32toh be64toh errno htobe16 htobe32 htobe64 htole16
          htole32 htole64 i386 isalnum_l isalpha_l isascii isascii_l isblank_l iscntrl_l isdigit_l
          isgraph_l islower_l isprint_l ispunct_l isspace_l issubnormal isupper_l isxdigit_l le16toh
          le32toh le64toh linux math_errhandling offsetof stderr stdin stdout strdupa strndupa toascii
          toascii_l unix va_arg va_copy va_end va_start
          blockDim blockIdx gridDim threadIdx warpSize main kernels launch thread wb
          """
              .strip()
              .split("\\s+"));

  private static final Pattern MACRO_LIKE =
      Pattern.compile("[A-Z][A-Z0-9_]*[A-Z0-9]|[A-Z]_.*[^_]|(cuda|CU).*[^_]");
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*");

  private CppWords() {}

  /** The nearest name to a Java one that is safe in C++ on any system. */
  public static String safe(String javaName) {
    String name = PLAIN.matcher(javaName).matches() ? javaName : inAscii(javaName);
    return RESERVED.contains(name) || MACRO_LIKE.matcher(name).matches() ? name + "_" : name;
  }

  private static String inAscii(String javaName) {
    String ascii =
        Pattern.compile("[^A-Za-z0-9]")
            .matcher(javaName)
            .replaceAll(
                match -> {
                  int letter = match.group().codePointAt(0);
                  return letter < 128 ? "_" : "u" + Integer.toHexString(letter);
                })
            .replaceAll("__+", "_");
    return ascii.matches("[A-Za-z].*") ? ascii : "v" + ascii;
  }

  /** A kernel's own name cannot be adjusted, so the emitter undefines any macro that has it. */
  static boolean canNameKernel(String name) {
    return PLAIN.matcher(name).matches()
        && !RESERVED.contains(name)
        && !name.startsWith("cuda")
        && !name.equals("WARP_SZ")
        && !name.equals("defined");
  }
}
