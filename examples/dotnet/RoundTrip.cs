// Compresses a file with zlib's C code and expands it again. In this folder, with zlib's source in $ZLIB:
//
//     rcc --target=dotnet -O2 -shared -DHAVE_UNISTD_H $ZLIB/*.c -o Zlib.dll
//     dotnet run --project . -- FILE
using System;
using System.IO;
using System.IO.Compression;
using Zlib;
using static Zlib.Exports;

static unsafe class RoundTrip
{
    const int Z_OK = 0, Z_STREAM_END = 1, Z_FINISH = 4;

    // The streaming interface, with zlib's own struct.
    static byte[] Compress(byte[] data)
    {
        var packed = new byte[compressBound((ulong)data.Length)];
        var stream = new z_stream_s();
        fixed (byte* from = data, to = packed)
        {
            Check(deflateInit_(&stream, level: 9, zlibVersion(), sizeof(z_stream_s)), Z_OK);
            stream.next_in = from;
            stream.avail_in = (uint)data.Length;
            stream.next_out = to;
            stream.avail_out = (uint)packed.Length;
            Check(deflate(&stream, Z_FINISH), Z_STREAM_END);
            Check(deflateEnd(&stream), Z_OK);
        }
        return packed[..(int)stream.total_out];
    }

    static byte[] Expand(byte[] packed, int size)
    {
        var data = new byte[size];
        var length = (ulong)size;
        fixed (byte* from = packed, to = data)
            Check(uncompress(dest: to, destLen: &length, source: from, sourceLen: (ulong)packed.Length), Z_OK);
        return data[..(int)length];
    }

    static void Check(int status, int expected)
    {
        if (status != expected) throw new IOException(new string((sbyte*)zError(status)));
    }

    static int Main(string[] args)
    {
        byte[] data = File.ReadAllBytes(args[0]), packed = Compress(data);
        var byDotnet = new MemoryStream();
        new ZLibStream(new MemoryStream(packed), CompressionMode.Decompress).CopyTo(byDotnet);
        bool same = data.AsSpan().SequenceEqual(Expand(packed, data.Length)) && data.AsSpan().SequenceEqual(byDotnet.ToArray());
        Console.WriteLine($"{data.Length} bytes became {packed.Length}, and came back {(same ? "unchanged" : "changed")}");
        return same ? 0 : 1;
    }
}
