using System;
using System.Linq;
using System.Threading;
using Demo.Shapes;
using static Demo.Shapes.Exports;

static unsafe class Caller
{
    static int Sides(shape* it) => it->sides;

    static bool EachThreadCountsAlone()
    {
        var counts = new int[20];
        for (int i = 0; i < counts.Length; i++)
        {
            int own = i;
            var thread = new Thread(() => { count_on_this_thread(); counts[own] = count_on_this_thread(); });
            thread.Start();
            if (i % 2 == 0) thread.Join(); else SpinWait.SpinUntil(() => Volatile.Read(ref counts[own]) != 0);
        }
        return counts.All(count => count == 2);
    }

    static void Main()
    {
        point centre = middle(to: new point { x = 3, y = 4 }, from: new point { x = 1, y = 0 });
        var square = new shape { sides = 4, measure = &Sides, is_filled = true };
        var triangle = new shape { sides = 3, measure = &Sides, next = &square };
        square.name[0] = (byte)'s';
        square.name[1] = (byte)'q';
        square.corners_1.x = 2.5;
        long* numbers = stackalloc long[] { 1, 2, 40 };
        counter* opaque = new_counter();
        bool[] checks = {
            centre.x == 2 && centre.y == 2,
            sizeof(shape) == 64,
            name_length(&square) == 2,
            width(square) == 2.5,
            measure_all(&triangle) == 7,
            is_odd(255) && !is_odd(2),
            negate(5) == -5,
            sum(3, numbers) == 43,
            bump_twice(opaque) == 2 && opaque->count == 2,
            typeof(Exports).GetMethod("secret") == null,
            typeof(Exports).GetMethod("malloc") == null,
            EachThreadCountsAlone(),
        };
        int failed = Array.IndexOf(checks, false);
        Console.WriteLine(failed < 0 ? $"all {checks.Length} checks hold" : $"check {failed} fails");
    }
}
